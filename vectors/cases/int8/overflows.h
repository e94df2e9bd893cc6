// What runtimes make of numbers that are too large for them.
#pragma once

#include "reference/patterns/weighted_sum.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/cases/op_generators.h"

namespace assay::int8 {

// What a lane is rescaled from: `sum`, at the ratio s1 s2 / so.
struct Unscaled {
  std::int64_t sum;
  float s1;
  float s2;
  bool may_narrow = false;  // to 16 bits, once it is rescaled
};

// Whether a runtime whose integers wrap in 32 bits can give `got`.
bool wraps_to(const Unscaled& lane, const OutputStage& stage, float so, Bits got);

// The predicate for an op that rescales.
Predicate int32_wrap(bool (*overflows)(const Case& valid), LanePrediction gives_lane);

bool sum_wraps_to(const Case& valid, std::size_t lane, Bits got);
bool short_window_gives(const Case& valid, std::size_t lane, Bits got);

inline Predicate int32_wrap_in_sums() {
  return int32_wrap(needs_more_than_32_bits, [](const Case& valid, std::size_t lane, Bits got) {
    return valid.data()->type() != kF32 && sum_wraps_to(valid, lane, got);
  });
}

inline Predicate int16_window() {
  return {
      "int16-window", "strides, dilations and paddings wrap in 16 bits", "mismatch",
      [](const Case& valid) { return valid.data()->type() != kF32 && window_of(valid).is_wide(); },
      [](const Case& valid, std::size_t lane, Bits got) {
        return short_window_gives(valid, lane, got);
      }};
}

}  // namespace assay::int8
