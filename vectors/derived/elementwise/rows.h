// The families of the elementwise pattern. Each op takes the rows that suit it, in its own types.
#pragma once

#include <vector>

#include "vectors/cases/op_generators.h"

namespace assay::elementwise {

enum Needs : unsigned {
  nothing = 0,
  two_inputs = 1,
  an_activation = 2,
  one_ratio = 4,  // it rescales once, by any ratio
  axis_scales = 8,
  // Its inputs may have any value. An op from floats to integers has no answer for some.
  any_value = 16,
  own_scales = 32,  // its operands are quantized, and need not all be alike
  one_plain_input = 64,
};

struct Row {
  std::string_view name;
  std::string_view catches;
  Case (*make)(Draw& draw);
  std::vector<Family::Share> shares;
  unsigned needs = nothing;
};

using Rows = std::vector<Row>;

Rows shape_rows();
Rows fast_path_rows();
Rows plain_value_rows();
Rows rounding_rows();
Rows quantization_rows();
Rows shortcut_rows();
Rows rare_value_rows();

// None, unless the op takes i1. They count through every combination, so they are not thinned.
Families truth_families(const OpDescriptor& op);

// A family for each rounding and multiplier of the op, whose cases are solved for.
Families solved_families(const OpDescriptor& op);

// Keeps one in `thinning` of each large share's cases, spread evenly over the family.
Families thinned(Families families, std::size_t thinning);

// Cases with the plainest ties, in the shapes of this one.
std::vector<Case> reductions(const Case& valid);

}  // namespace assay::elementwise
