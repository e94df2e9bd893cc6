// Simpler cases that are like a given one, for any op. They may be invalid, or no simpler after
// all.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "reference/core/case.h"
#include "reference/core/trace.h"

namespace assay {

std::vector<Case> with_smaller_shapes(const Case& test, std::optional<Place> wrong);
std::vector<Case> with_simpler_attributes(const Case& test);
std::vector<Case> with_simpler_scales(const Case& test);
std::vector<Case> with_simpler_values(const Case& test);

// Candidates for one number.
std::vector<std::int64_t> integers_below(std::int64_t value);
std::vector<Bits> floats_below(const FloatFormat& format, Bits code);

// This one asks for itself whether each smaller case fails, and gives the last that did.
Case with_lower_counts(Case test, const std::function<bool(const Case&)>& relapses);

}  // namespace assay
