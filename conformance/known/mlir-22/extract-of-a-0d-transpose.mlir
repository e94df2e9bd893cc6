// Folding an extract of a transpose needs a permutation map, and a vector without axes has none.
// RUN: mlir-opt --int-range-optimizations %s
func.func @f(%a: vector<i8>) -> i8 {
  %t = vector.transpose %a, [] : vector<i8> to vector<i8>
  %r = vector.extract %t[] : i8 from vector<i8>
  return %r : i8
}
