// The halves of a wide shift by 0 take in a shift by the whole width of a half, which is poison.
// RUN: mlir-opt --arith-emulate-wide-int %s
func.func @f(%x: i64, %y: i64) -> i64 {
  %r = arith.shli %x, %y : i64
  return %r : i64
}
