#include "reference/ops/affine/simplify/descriptor.h"

#include "reference/ops/affine/map_op.h"

namespace assay::affine::simplify {
namespace {

constexpr affine::MapRules kRules{
    {"affine.simplify.C1", "The text is one map or set"},
    {"affine.simplify.C2", "No divisor has a dim, and no product has dims on both sides"},
    {"affine.simplify.C3", "There are no tensors"}};
constexpr Rule kPositiveDivisors{"affine.simplify.U1", "Every constant divisor is positive"};

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op = transformation_op<kRules, kPositiveDivisors>(
      "affine.simplify", "a map or set with the same meaning, judged by proof");
  return op;
}

}  // namespace assay::affine::simplify
