// Folding a constant index divides by a size of 0.
// RUN: mlir-opt --canonicalize %s
func.func @f() -> index {
  %z = arith.constant 0 : index
  %q, %r = affine.delinearize_index %z into (4, %z) : index, index
  return %r : index
}
