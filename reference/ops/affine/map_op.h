// What the ops share whose subject is the map or set in their attribute `map`.
#pragma once

#include <variant>

#include "reference/affine/parse.h"
#include "reference/core/op.h"

namespace assay::affine {

struct MapRules {
  Rule parses;
  Rule is_affine;
  Rule has_operands;
};

inline const std::string& map_text(const Case& test) {
  return test.attributes.get<std::string>("map");
}

// Throws Error for a map past the limits.
std::variant<Map, Reject> read_map(const Case& test, const MapRules& rules);

inline Map map_of(const Case& valid) { return std::get<Parsed>(parse(map_text(valid))).map; }

// A descriptor with the attribute, the features and the three rules filled in.
OpDescriptor map_op(std::string_view name, std::string_view summary, const MapRules& rules);

// For a transformation, whose answer is anything with the meaning of its input.
Expectation expect_equivalent(const Case& test, const MapRules& rules,
                              const Rule& positive_divisors, Trace* trace);
OpDescriptor transformation_op(std::string_view name, std::string_view summary,
                               const MapRules& rules, const Rule& positive_divisors);

template <const MapRules& Rules, const Rule& PositiveDivisors>
OpDescriptor transformation_op(std::string_view name, std::string_view summary) {
  OpDescriptor op = transformation_op(name, summary, Rules, PositiveDivisors);
  op.evaluate = [](const Case& test, const Profile&, Trace* trace) {
    return expect_equivalent(test, Rules, PositiveDivisors, trace);
  };
  op.has_answer = [](const Case& test) {
    return std::holds_alternative<EquivalentTo>(
        expect_equivalent(test, Rules, PositiveDivisors, nullptr));
  };
  return op;
}

}  // namespace assay::affine
