// A comparison of a converted integer takes it to be no NaN. In a type without infinity, an integer that is too
// large becomes one.
// RUN: mlir-opt --canonicalize %s
func.func @f(%x: i16) -> i1 {
  %a = arith.sitofp %x : i16 to f8E4M3FN
  %c = arith.constant 1.0 : f8E4M3FN
  %r = arith.cmpf ord, %a, %c : f8E4M3FN
  return %r : i1
}
