// An op keeps nsw when it is narrowed to a type in which its result fits only as unsigned, and so makes poison.
// RUN: mlir-opt --arith-int-range-narrowing=int-bitwidths-supported=8 %s
func.func @f(%x: i4) -> i32 {
  %a = arith.extui %x : i4 to i32
  %r = arith.muli %a, %a overflow<nsw> : i32
  return %r : i32
}
