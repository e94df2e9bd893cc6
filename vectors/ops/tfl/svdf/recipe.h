// A step of SVDF whose features fill the state, and whose sums fill the output.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "vectors/cases/int8/drawing.h"

namespace assay::tfl::svdf {

enum InputPosition : std::uint8_t { kX, kWeightsFeature, kWeightsTime, kUnitBias, kState };
enum OutputPosition : std::uint8_t { kY, kNewState };

struct Extents {
  std::int64_t filters() const { return units * rank; }

  std::int64_t batches = 1;
  std::int64_t input_size = 1;
  std::int64_t units = 1;
  std::int64_t rank = 1;
  std::int64_t memory_size = 1;
};

Extents extents_of(const Case& valid);
Extents random_extents(Random& random);

Tensor next_state(const Case& valid);

// The sums that are rescaled: for each filter of each batch, and for each element of y.
Integers feature_sums(const Case& valid);
Integers output_sums(const Case& valid);

int8::Requantizer feature_requantizer(const Case& valid);
int8::Requantizer output_requantizer(const Case& valid);

struct Recipe {
  Case make(Random& random) const;

  // Its parts, in their order. A family may change the case between them.
  Case with_features(Random& random) const;
  void draw_time_weights(Random& random, Case& test) const;
  void fit_output(Random& random, Case& test) const;

  Extents extents;
  std::int64_t greatest_weight = 127;     // of weights_feature
  std::int64_t greatest_feature = 30000;  // before it saturates
  std::int64_t greatest_sum = 1 << 29;
  bool is_first_step = false;
  bool has_powers_of_two = false;  // for scales

  // As a converter gives them. `RELU` then clamps no more than i8 does.
  std::string_view activation = "RELU";
  std::optional<std::int32_t> output_zero_point = INT8_MIN;  // else one is drawn
  float spread = 0.9F;  // of the results, as a share of the activation's range
};

}  // namespace assay::tfl::svdf
