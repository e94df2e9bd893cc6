// Ingredients of the families that aim at shortcuts for certain values.
#pragma once

#include <cstdint>
#include <vector>

#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/witness_pool.h"

namespace assay::elementwise {

// Limits, zeros and ones, and for f32 an infinity, a NaN and a subnormal.
std::vector<Bits> rare_values(ElementType type, std::int64_t zero_point);

// What the smaller operand is. That is b, unless the layout is mirrored.
enum class Pairing { equal, single, row, column };
void lay_out(Recipe& recipe, Pairing layout, bool mirrored, std::int64_t width);

// Gives the output just the range of the difference: none saturates, and a slip of 1 often shows.
void fit_output(Random& random, ElementType type, Scales& scales);

// No shapes, no activation and a fitted output, but for some i16 cases on the power-of-two path.
Recipe unsaturated_recipe(Draw& draw);

}  // namespace assay::elementwise
