// Folding maxnumf or minnumf gives a NaN if an operand is a signalling one. The documents say that the other
// operand is the result.
// RUN: mlir-opt --canonicalize %s
func.func @f() -> f32 {
  %n = arith.constant 0x7F800001 : f32
  %c = arith.constant 2.0 : f32
  %r = arith.maxnumf %n, %c : f32
  return %r : f32
}
