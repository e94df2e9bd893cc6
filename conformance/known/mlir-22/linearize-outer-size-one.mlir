// Under disjoint, an index whose size is 1 is taken to be 0. The documents let the first index be negative.
// RUN: mlir-opt --canonicalize %s
// AT: -1; 0 gives -6, then 0
func.func @f(%x: index, %y: index) -> index {
  %r = affine.linearize_index disjoint [%x, %y] by (1, 6) : index
  return %r : index
}
