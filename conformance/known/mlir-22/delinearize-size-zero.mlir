// A size that is the constant 0 is moved into the static basis, where the verifier forbids it. The input is
// valid, and only running it is undefined.
// RUN: mlir-opt --canonicalize %s
func.func @f(%x: index) -> index {
  %z = arith.constant 0 : index
  %q, %r = affine.delinearize_index %x into (4, %z) : index, index
  return %r : index
}
