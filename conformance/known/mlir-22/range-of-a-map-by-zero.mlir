// The range of a map is computed by dividing by a symbol that is 0. The input is valid, and only running it is
// undefined.
// RUN: mlir-opt --int-range-optimizations %s
func.func @f(%x: index) -> index {
  %z = arith.constant 0 : index
  %r = affine.apply affine_map<()[s0] -> (s0 ceildiv s0)>()[%z]
  return %r : index
}
