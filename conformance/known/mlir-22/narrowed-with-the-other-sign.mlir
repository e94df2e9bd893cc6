// A signed op is narrowed where its operands fit only as unsigned, and an unsigned op where they fit only as
// signed. It shows in cmpi, maxsi, minsi and the divisions.
// RUN: mlir-opt --arith-int-range-narrowing=int-bitwidths-supported=8 %s
// AT: -1 gives 255, then 0
func.func @f(%x: i8) -> i32 {
  %a = arith.extui %x : i8 to i32
  %z = arith.constant 0 : i32
  %r = arith.maxsi %a, %z : i32
  return %r : i32
}
