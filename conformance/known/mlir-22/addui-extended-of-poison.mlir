// Folding takes a sum that is poison for a typed constant.
// RUN: mlir-opt --canonicalize %s
func.func @f() -> i1 {
  %p = ub.poison : i8
  %s, %r = arith.addui_extended %p, %p : i8, i1
  return %r : i1
}
