// A shift is narrowed to a type whose width is no more than its amount, which the documents make poison.
// RUN: mlir-opt --arith-int-range-narrowing=int-bitwidths-supported=8 %s
func.func @f(%x: i4) -> i32 {
  %a = arith.extui %x : i4 to i32
  %r = arith.shrui %a, %a : i32
  return %r : i32
}
