// The forms of broadcast that models have, and that libraries have a routine for.
#pragma once

#include <array>

#include "reference/core/shape.h"
#include "vectors/factors/factor.h"

namespace assay::derived {

// "broadcast", which can be set, and those that follow from it.
std::vector<Factor> broadcast_factors();

std::vector<ShapeClass> broadcast_classes();

// Of two operands whose result is [batch, height, width, channels].
std::array<Shape, 2> broadcast_operands(std::int64_t form, const Shape& result);
std::int64_t broadcast_form(const Shape& a, const Shape& b);

}  // namespace assay::derived
