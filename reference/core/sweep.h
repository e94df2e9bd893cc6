// A sweep stands for a long run of operand pairs, which whoever runs it counts through.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "reference/core/case.h"

namespace assay {

inline constexpr int kWidestSweptType = 16;

// Why the case cannot have its sweep; nothing if it can.
std::optional<std::string> flaw_of_sweep(const Case& test);

// The ordinary case of `count` of a sweep's lanes, from its lane `first` on. It keeps the id.
Case lanes_of_sweep(const Case& swept, std::uint64_t first, std::uint64_t count);

}  // namespace assay
