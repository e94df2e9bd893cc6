// Ingredients of the families that aim at shortcuts for certain values.
#pragma once

#include <cstdint>
#include <vector>

#include "vectors/ops/tfl/sub/recipe.h"
#include "vectors/ops/tfl/sub/witness.h"

namespace assay::tfl::sub {

// Limits, zeros and ones, and for f32 an infinity, a NaN and a subnormal.
std::vector<Bits> rare_values(ElementType type, std::int64_t zero_point);

inline Operands operands_of(const Witness& witness) {
  return {static_cast<Bits>(witness.a), static_cast<Bits>(witness.b)};
}

// Counts through the four steps that round.
Witness any_tie(Draw& draw);

// What the smaller operand is. That is b, unless the layout is mirrored.
enum class Layout { equal, single, row, column };
void lay_out(Recipe& recipe, Layout layout, bool mirrored, std::int64_t width);

// Gives the output just the range of the difference: none saturates, and a slip of 1 often shows.
void fit_output(Random& random, ElementType type, Scales& scales);

// No shapes, no activation and a fitted output, but for some i16 cases on the power-of-two path.
Recipe unsaturated_recipe(Draw& draw);

}  // namespace assay::tfl::sub
