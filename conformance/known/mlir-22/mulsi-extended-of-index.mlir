// The high half of a product by 1 becomes an extsi, which cannot give an index.
// RUN: mlir-opt --canonicalize %s
func.func @f(%x: index) -> index {
  %c = arith.constant 1 : index
  %low, %r = arith.mulsi_extended %x, %c : index
  return %r : index
}
