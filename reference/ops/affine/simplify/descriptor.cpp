#include "reference/ops/affine/simplify/descriptor.h"

#include "reference/families/affine_op.h"

namespace assay::affine::simplify {
namespace {

constexpr affine::MapRules kRules{
    {"affine.simplify.C1", "The text is one map or set"},
    {"affine.simplify.C2", "No divisor has a dim, and no product has dims on both sides"},
    {"affine.simplify.C3", "There are no tensors"}};
constexpr Rule kPositiveDivisors{"affine.simplify.U1", "Every constant divisor is positive"};

Expectation evaluate(const Case& test, const Profile& /*profile*/, Trace* trace) {
  return affine::expect_equivalent(test, kRules, kPositiveDivisors, trace);
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op = [] {
    OpDescriptor made = affine::transformation_op(
        "affine.simplify", "a map or set with the same meaning, judged by proof", kRules,
        kPositiveDivisors);
    made.evaluate = evaluate;
    made.has_answer = [](const Case& test) {
      return std::holds_alternative<EquivalentTo>(evaluate(test, kDefaultProfile, nullptr));
    };
    return made;
  }();
  return op;
}

}  // namespace assay::affine::simplify
