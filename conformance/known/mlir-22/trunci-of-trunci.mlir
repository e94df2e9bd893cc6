// Two truncations become one with the flags of the second, which then also cover the bits that the first dropped
// freely.
// RUN: mlir-opt --canonicalize %s
func.func @f(%x: i32) -> i8 {
  %a = arith.trunci %x : i32 to i16
  %r = arith.trunci %a overflow<nsw> : i16 to i8
  return %r : i8
}
