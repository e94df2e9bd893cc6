// A statement about one factor, as a trigger or a known failure makes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "vectors/factors/factor.h"

namespace assay {

struct Constraint {
  enum Relation { equal, at_least, at_most, unequal, multiple, no_multiple };

  bool allows(std::int64_t value) const;

  bool operator==(const Constraint&) const = default;

  std::size_t factor;  // its position
  Relation relation;
  std::int64_t bound;
};

// `values` has one for each factor.
bool all_allow(const std::vector<Constraint>& constraints, const Integers& values);

// "stride_w>=2", "input_channels%4!=0".
std::string to_text(const Constraint& constraint, const Factors& factors);
// "horizontal stride at least 2".
std::string in_words(const Constraint& constraint, const Factors& factors);

// From such texts, apart by spaces or commas. Throws Error.
std::vector<Constraint> parse_constraints(std::string_view words, const OpDescriptor& op);

}  // namespace assay
