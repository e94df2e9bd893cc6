// The range of ceildivsi has the wrong sign for the least integer over a positive number. The documents say that
// it rounds the true quotient up.
// RUN: mlir-opt --int-range-optimizations %s
// AT: true gives -64, then 64
func.func @f(%c: i1) -> i8 {
  %a = arith.constant -128 : i8
  %s = arith.select %c, %a, %a : i8
  %b = arith.constant 2 : i8
  %r = arith.ceildivsi %s, %b : i8
  return %r : i8
}
