// Building cases of the convolutions and FULLY_CONNECTED.
#pragma once

#include <vector>

#include "reference/patterns/weighted_sum.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/rescalings.h"
#include "vectors/cases/int8_steps.h"

namespace assay::int8 {

// The sizes that a family asks for. Each op makes of them what it can.
struct Sizes {
  Window window = {{.is_same = true}, {.is_same = true}};
  std::int64_t batch = 1;
  std::int64_t depth = 1;
  std::int64_t channels = 1;  // of the result
};

// Makes a case of those sizes, with elements of 0 and weights that have no scale yet.
using Blank = Case (*)(Draw& draw, const Sizes& sizes);

// The weights have the type of the draw.
Case blank_sum(const Draw& draw, Shape x, Shape w, std::int64_t channels);
void set_window(Case& test, const Window& window);

Sizes random_sizes(Random& random);

// One scale for each channel, or one for all. The bias gets the scales that a converter gives it.
void set_weight_scales(Case& test, std::vector<float> scales);

// Given the lanes of x and w, draws the bias, the scales and the activation, so that the results
// spread over the output's range and few are clamped.
void calibrate(Random& random, Case& test, std::string_view activation, bool is_per_axis);

// Random lanes, calibrated.
Case ordinary_sum(Draw& draw, Blank blank, const Sizes& sizes);

void aim_sum(Random& random, Aim aim, Case& valid);

}  // namespace assay::int8
