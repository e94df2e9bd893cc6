// Folding an extract of a shuffle reads the first axis of an operand that has none.
// RUN: mlir-opt --canonicalize %s
func.func @f(%a: vector<i8>, %b: vector<i8>) -> i8 {
  %s = vector.shuffle %a, %b [1, 0] : vector<i8>, vector<i8>
  %r = vector.extract %s[0] : i8 from vector<2xi8>
  return %r : i8
}
