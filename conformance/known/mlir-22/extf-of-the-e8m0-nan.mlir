// Folding widens the NaN of f8E8M0FNU to an infinity.
// RUN: mlir-opt --canonicalize %s
func.func @f() -> f32 {
  %n = arith.constant 0xFF : f8E8M0FNU
  %r = arith.extf %n : f8E8M0FNU to f32
  return %r : f32
}
