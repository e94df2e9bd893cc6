// Folding negates the dividend, so the least index over a positive number comes out positive. The documents say
// that it rounds the true quotient up.
// RUN: mlir-opt --canonicalize %s
func.func @f() -> index {
  %a = arith.constant -9223372036854775808 : index
  %b = arith.constant 2 : index
  %r = index.ceildivs %a, %b
  return %r : index
}
