// A slice of an inserted slice is taken from what was inserted, without a look at the axes for which it gives no
// size.
// RUN: mlir-opt --canonicalize %s
func.func @f(%a: vector<1x1xi8>, %b: vector<2x2xi8>) -> vector<1x2xi8> {
  %i = vector.insert_strided_slice %a, %b {offsets = [0, 1], strides = [1, 1]} : vector<1x1xi8> into vector<2x2xi8>
  %r = vector.extract_strided_slice %i {offsets = [0], sizes = [1], strides = [1]} : vector<2x2xi8> to vector<1x2xi8>
  return %r : vector<1x2xi8>
}
