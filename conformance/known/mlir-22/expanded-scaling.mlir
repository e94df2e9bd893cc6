// The scale is always widened to the other type, though that may have only as many bits.
// RUN: mlir-opt --arith-expand %s
func.func @f(%x: f4E2M1FN, %s: f8E8M0FNU) -> f8E5M2 {
  %r = arith.scaling_extf %x, %s : f4E2M1FN, f8E8M0FNU to f8E5M2
  return %r : f8E5M2
}
