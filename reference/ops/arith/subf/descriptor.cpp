#include "reference/ops/arith/subf/descriptor.h"

#include "reference/ops/arith/subf/evaluate.h"
#include "reference/ops/arith/subf/rules.h"

namespace assay::arith::subf {
namespace {

// MLIR 22 has no way to ask for another rounding.
Level level(const Case& valid) {
  if (valid.inputs[0]->size() == 0 && !valid.sweep) return Level::disputed;
  return rounding_of(valid) == Rounding::to_nearest_even ? Level::core : Level::extended;
}

std::vector<Feature> features() {
  return {
      {"rank", "rank of the operands",
       [](const Case& test) { return static_cast<std::int64_t>(test.inputs[0]->rank()); }},
      {"elements", "lanes of the result",
       [](const Case& test) { return static_cast<std::int64_t>(test.inputs[0]->size()); }},
      {"rounding", "0 to nearest even, 1 downward, 2 upward, 3 toward zero, 4 to nearest away",
       [](const Case& test) { return static_cast<std::int64_t>(rounding_of(test)); }},
      {"fastmath", "1 if any flag is set",
       [](const Case& test) -> std::int64_t {
         return test.attributes.get<Words>("fastmath").empty() ? 0 : 1;
       }},
  };
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  std::string line =
      text(valid.inputs[0]->describe_lane(lane), " - ", valid.inputs[1]->describe_lane(lane));
  if (rounding_of(valid) != Rounding::to_nearest_even)
    line += text(", ", name_of(rounding_of(valid)));
  for (const std::string& flag : valid.attributes.get<Words>("fastmath")) line += ", " + flag;
  return line;
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op{
      .name = "arith.subf",
      .summary = "a - b on all 18 of MLIR's float types, in five roundings",
      .input_roles = {"a", "b"},
      .attributes = {{"fastmath",
                      AttributeKind::words,
                      Words{},
                      {"nnan", "ninf", "nsz", "reassoc", "contract", "arcp", "afn", "fast",
                       "none"}},
                     {"rounding",
                      AttributeKind::text,
                      std::string(kRoundingNames[0]),
                      {kRoundingNames.begin(), kRoundingNames.end()}}},
      .rules = {kTwoInputs, kFloatType, kSameType, kSameShape, kCanonicalOperands},
      .features = features(),
      .profile_mixes = mixes_of({{"flush-subnormals"}, {"strict-nan"}}),
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return !verify(test); },
      .level = level,
      .prepare = no_parameters,
      .describe_lane = describe_lane,
      .is_elementwise = true};
  return op;
}

}  // namespace assay::arith::subf
