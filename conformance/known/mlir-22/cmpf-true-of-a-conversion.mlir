// The same rewrite has no case for the predicates true and false.
// RUN: mlir-opt --canonicalize %s
func.func @f(%x: i8) -> i1 {
  %a = arith.uitofp %x : i8 to f32
  %c = arith.constant 1.0 : f32
  %r = arith.cmpf true, %a, %c : f32
  return %r : i1
}
