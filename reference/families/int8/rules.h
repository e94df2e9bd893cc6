// Rules that ops share. An op lists their statements, and a statement's place in the lists gives
// its id and says whether a breach is a Reject or Unspecified. So the lists only ever append,
// and a rule that is lifted leaves kRetired in its place.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "reference/core/op.h"

namespace assay::int8 {

using Statement = std::string_view;

inline constexpr Statement kRetired;
inline constexpr Statement kOperands = "It has its inputs, and one output";
inline constexpr Statement kTypes = "The types are those of the op";
inline constexpr Statement kScales =
    "An i8 operand other than the weights has a positive, normal scale and a zero point within i8, "
    "and only one unless the op takes more";
inline constexpr Statement kBoundsFit = "A quantized activation bound fits int32";

inline constexpr Statement kShapesBroadcast = "The shapes broadcast";
inline constexpr Statement kBiasLanes = "A bias has a lane for each output channel";
inline constexpr Statement kPositiveWindow = "Strides, dilations and filter sizes are positive";
inline constexpr Statement kNoNegativeSize = "No output size is negative";

inline constexpr Statement kWeightScales =
    "w has one scale, or one for each output channel, finite and not negative";

std::vector<ListedRule> list_rules(std::string_view op, const std::vector<Statement>& constraints,
                                   const std::vector<Statement>& domain);

// A Reject or an Unspecified; nothing while the case keeps the rules.
using Breach = std::optional<Expectation>;

Expectation breach_of(const Case& test, Statement rule, const std::string& why);

template <typename... Parts>
Expectation breach(const Case& test, Statement rule, const Parts&... why) {
  return breach_of(test, rule, text(why...));
}

}  // namespace assay::int8
