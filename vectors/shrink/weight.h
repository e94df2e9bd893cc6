#pragma once

#include <array>
#include <cstdint>

#include "reference/core/case.h"

namespace assay {

// How hard a case is to read: its traits, then its lanes, its types and ranks, its attributes, its
// scales, and last its values. Each step of shrinking lowers it, so shrinking ends.
using Weight = std::array<std::uint64_t, 6>;

Weight weight_of(const Case& test, bool has_answer);

}  // namespace assay
