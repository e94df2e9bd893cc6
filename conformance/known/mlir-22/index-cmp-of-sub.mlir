// A comparison of a difference with 0 becomes a comparison of its operands. That holds only for eq and ne, since
// index.sub wraps.
// RUN: mlir-opt --canonicalize %s
// AT: 0; 1 gives 1, then 0
func.func @f(%x: index, %y: index) -> i1 {
  %z = arith.constant 0 : index
  %d = index.sub %x, %y
  %r = index.cmp ugt(%d, %z)
  return %r : i1
}
