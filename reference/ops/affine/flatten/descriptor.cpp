#include "reference/ops/affine/flatten/descriptor.h"

#include "reference/ops/affine/map_op.h"

namespace assay::affine::flatten {
namespace {

constexpr affine::MapRules kRules{
    {"affine.flatten.C1", "The text is one map or set"},
    {"affine.flatten.C2", "No divisor has a dim, and no product has dims on both sides"},
    {"affine.flatten.C3", "There are no tensors"}};
constexpr Rule kPositiveDivisors{"affine.flatten.U1", "Every constant divisor is positive"};

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op = transformation_op<kRules, kPositiveDivisors>(
      "affine.flatten", "rows and locals with the meaning of a map or set, judged by proof");
  return op;
}

}  // namespace assay::affine::flatten
