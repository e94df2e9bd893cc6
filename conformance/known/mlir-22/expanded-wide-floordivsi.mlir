// The expansion makes its -1 from 64 bits without extending the sign, so a wider quotient is rounded the wrong
// way.
// RUN: mlir-opt --arith-expand %s
// AT: 7; -2 gives 1, then 0
func.func @f(%x: i128, %y: i128) -> i1 {
  %q = arith.floordivsi %x, %y : i128
  %z = arith.constant 0 : i128
  %r = arith.cmpi slt, %q, %z : i128
  return %r : i1
}
