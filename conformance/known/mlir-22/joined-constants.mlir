// The constants of two sums, differences or products are joined, and nsw or nuw is kept even if joining them
// wraps. The flag then makes poison.
// RUN: mlir-opt --canonicalize %s
func.func @f(%x: i8) -> i8 {
  %c = arith.constant 100 : i8
  %a = arith.addi %x, %c overflow<nsw> : i8
  %b = arith.addi %a, %c overflow<nsw> : i8
  return %b : i8
}
