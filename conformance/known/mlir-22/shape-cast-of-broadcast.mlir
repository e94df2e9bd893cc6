// A shape_cast of a broadcast becomes one broadcast, which stretches other axes. A shape_cast must keep the
// order of the elements.
// RUN: mlir-opt --canonicalize %s
// AT: dense<[[0], [1]]> gives ( ( 0, 1, 0, 1 ), ( 0, 1, 0, 1 ) ), then ( ( 0, 0, 0, 0 ), ( 1, 1, 1, 1 ) )
func.func @f(%v: vector<2x1xi32>) -> vector<2x4xi32> {
  %b = vector.broadcast %v : vector<2x1xi32> to vector<4x2x1xi32>
  %r = vector.shape_cast %b : vector<4x2x1xi32> to vector<2x4xi32>
  return %r : vector<2x4xi32>
}
