// A vector without axes is taken for a scalar in some places and for a vector in others. A select of one
// crashes.
// RUN: mlir-opt --arith-emulate-wide-int %s
func.func @f(%x: vector<i8>) -> vector<i64> {
  %r = arith.extsi %x : vector<i8> to vector<i64>
  return %r : vector<i64>
}
