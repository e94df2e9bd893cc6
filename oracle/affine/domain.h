// Where a map has a value: at the points at which each of its divisors is positive.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/affine/evaluate.h"

namespace assay::affine {

// All but the positive literals, each once. One comes after those that it contains.
std::vector<Expr> doubtful_divisors(const Map& map);

// The set that has a value, and is true, just where these divisors are positive.
Map domain_of(const Map& space, const std::vector<Expr>& divisors);

// The set with the constraint that `value` is positive added.
Map where_positive(Map set, const Expr& value);

// The same map, but that it has a value only at the points of the set.
Map only_within(Map map, const Map& set);

struct BadDivision {
  std::string describe() const;  // "the divisor of d0 mod s0 is -1"

  Expr division;
  Integer divisor;
};

// Why the map has no value at the point. Nothing if it has one.
std::optional<BadDivision> first_bad_division(const Map& map, const Point& point);

}  // namespace assay::affine
