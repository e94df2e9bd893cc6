// A cast from index to a narrower integer and back is dropped, though the documents say that the first
// truncates. index_castui has the same rewrite.
// RUN: mlir-opt --canonicalize %s
// AT: 256 gives 0, then 256
func.func @f(%x: index) -> index {
  %a = arith.index_cast %x : index to i8
  %r = arith.index_cast %a : i8 to index
  return %r : index
}
