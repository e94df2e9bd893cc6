#include "conformance/runner/feature_limits.h"

#include <algorithm>
#include <sstream>

#include "reference/core/spelling.h"

namespace assay {
namespace {

template <typename Belongs>
std::string take_while(std::istream& input, Belongs belongs) {
  std::string taken;
  for (input >> std::ws; belongs(input.peek());) taken += static_cast<char>(input.get());
  return taken;
}

}  // namespace

FeatureLimits::FeatureLimits(std::string limits, const OpDescriptor& op) {
  std::ranges::replace(limits, ',', ' ');
  for (std::istringstream input(limits); !(input >> std::ws).eof();) {
    const std::string name =
        take_while(input, [](int c) { return std::isalpha(c) != 0 || c == '_'; });
    const std::string relation =
        take_while(input, [](int c) { return c == '<' || c == '>' || c == '='; });
    std::int64_t bound = 0;
    const bool known = relation == "<=" || relation == ">=" || relation == "=" || relation == "==";
    if (!known || !(input >> bound)) {
      throw Error(
          text("cannot read the limits \"", limits, "\"; write rank<=4, broadcast=0, elements>=1"));
    }
    limits_.push_back({text(name, relation, bound), &find_named("feature", op.features, name),
                       relation == "<=" ? INT64_MIN : bound, relation == ">=" ? INT64_MAX : bound});
  }
}

std::optional<std::string> FeatureLimits::first_broken_by(const Case& valid) const {
  for (const Limit& limit : limits_) {
    const std::int64_t value = limit.feature->of(valid);
    if (value < limit.min || value > limit.max) return limit.text;
  }
  return std::nullopt;
}

frame::Interval FeatureLimits::range_of(std::string_view feature) const {
  frame::Interval range{INT64_MIN, INT64_MAX};
  for (const Limit& limit : limits_) {
    if (limit.feature->name == feature)
      range = {std::max<frame::Value>(range.low, limit.min),
               std::min<frame::Value>(range.high, limit.max)};
  }
  return range;
}

const Feature* FeatureLimits::lacking_consent(const Case& valid) const {
  for (const Feature& feature : valid.op->features) {
    if (feature.is_opt_in && std::ranges::count(limits_, &feature, &Limit::feature) == 0 &&
        feature.of(valid) != 0)
      return &feature;
  }
  return nullptr;
}

}  // namespace assay
