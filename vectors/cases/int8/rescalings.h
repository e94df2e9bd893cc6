// The last stage of every op that rescales, lane by lane. Aiming and faults work on this
// alone, so they serve each such op.
#pragma once

#include <vector>

#include "vectors/cases/int8_steps.h"
#include "vectors/cases/op_generators.h"

namespace assay::int8 {

struct Rescalings {
  const Requantizer& requantizer(std::size_t lane) const {
    return channels[lane % channels.size()];
  }

  Shape shape;
  Integers sums;  // A
  std::vector<Requantizer> channels;
  OutputStage stage;
};
// The sums are the values of the step of that name. There are none if the case has no such step.
Rescalings rescalings_of(const Case& valid, std::string_view step = "A");

// The least A that rescales to `steps` or more. The roundings part ways at it and just below it.
std::int64_t edge_of(const Requantizer& requantizer, std::int64_t steps);

// A number of output steps at which the aim is met.
std::int64_t steps_for(Random& random, Aim aim, const OutputStage& stage);

// A second scale at which `own` and `rival` rescale `a` differently, to about `steps`; nothing if
// none near there does.
std::optional<float> separating_scale(float s1, float so, std::int64_t a, std::int64_t steps,
                                      RatioRule own, RatioRule rival);

}  // namespace assay::int8
