// All that the layers above may know of an op. They read a descriptor and never name one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/case.h"
#include "reference/core/profile.h"
#include "reference/core/trace.h"

namespace assay {

namespace frame {
struct Op;
}
namespace ir {
struct OpDefinition;
}

// Ids are stable. OP.Cn is a constraint whose breach is a Reject; OP.Un makes a case Unspecified.
struct Rule {
  std::string_view id;
  std::string_view statement;
};

template <typename... Parts>
Reject reject(const Rule& rule, const Parts&... why) {
  return {text(rule.id, ": ", why...)};
}

template <typename... Parts>
Unspecified unspecified(const Rule& rule, const Parts&... why) {
  return {text(rule.id, ": ", why...)};
}

// A number that a backend may put limits on.
struct Feature {
  std::string_view name;
  std::string_view meaning;
  std::int64_t (*of)(const Case& valid);
  // A bare kernel gets a case on which it is not 0 only if its limits name the feature.
  bool is_opt_in = false;
};

// What a bare kernel is given in place of attributes and scales. A parameter's position in the
// list is its tag on the wire, so an op only ever appends.
struct Parameter {
  std::string_view name;
  Integers values;
};
using Prepared = std::vector<Parameter>;

// An input and an output that are one buffer to a kernel: its memory before a step, and after it.
struct State {
  std::size_t input;
  std::size_t output;
};

// `evaluate` and `has_answer` take any case; the other hooks only those that have an answer.
struct OpDescriptor {
  // "x", or "x2" for a tensor of a variadic input, or "input 5" for one that the op does not take.
  std::string input_name(std::size_t position) const;

  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view> input_roles;
  std::vector<AttributeSpec> attributes;
  std::vector<Rule> rules = {};
  std::vector<Feature> features = {};
  // The choices, and mixes of them, that can change its result. A diagnosis tries these.
  std::vector<std::string> profile_mixes = {};

  // For an op without tensors: the words that stand where a type would.
  std::vector<std::string_view> subjects = {};

  // The types that a backend gets only if it names them, such as i8xi4.
  std::vector<std::string_view> opt_in_types = {};

  std::size_t data = 0;      // the position of the input that Case::data gives
  bool is_variadic = false;  // the last of its roles stands for one tensor or more
  std::vector<State> states = {};

  // Case::type_name, where that is not the type of the data.
  std::string (*type_of)(const Case& any) = nullptr;

  // Null is always 1.
  std::size_t (*output_count)(const Case& any) = nullptr;

  Expectation (*evaluate)(const Case& any, const Profile& profile, Trace* trace) = nullptr;
  // Whether `evaluate` gives neither Reject nor Unspecified under the default profile, without the
  // cost of it. Another profile may answer more cases, or fewer.
  bool (*has_answer)(const Case& any) = nullptr;
  Level (*level)(const Case& valid) = nullptr;
  // Nothing if the parameters cannot express the case.
  std::optional<Prepared> (*prepare)(const Case& valid, const Profile& profile) = nullptr;
  // What one element is made from, in a line: "a = 0 (scale 1), b = 1 (scale 1)".
  std::string (*describe_lane)(const Case& valid, Place place) = nullptr;

  // For an op that runs others: their cases, whose variable inputs may be 0.
  std::vector<Case> (*parts)(const Case& any) = nullptr;
  // Each lane of the one output depends on the same lane of each input, after broadcasting, and on
  // no other. Such a case can be swept, and cut into pieces.
  bool is_elementwise = false;

  // What all of the above was derived from. Both are null for an op that fills them in by hand.
  const frame::Op* declared = nullptr;
  const ir::OpDefinition* defined = nullptr;
};

using OpCatalog = std::span<const OpDescriptor* const>;

// Throws Error, with the nearest spelling, if there is none.
const OpDescriptor& find_op(OpCatalog catalog, std::string_view name);

// As Case::type_name spells it. Throws Error if no case of the op could have it.
std::string find_type_name(const OpDescriptor& op, std::string_view name);

// Whether the default profile or this one gives it an answer. Features and predicates take such a
// case too.
bool has_answer_under(const Case& any, const Profile& profile);

// The reference's answer; for a sweep, only its level counts. Throws Error only if the result would
// pass a size limit.
Golden make_golden(Case test, const Profile& profile);

}  // namespace assay
