#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace assay {

enum class Rounding { to_nearest_even, downward, upward, toward_zero, to_nearest_away };

inline constexpr std::array<std::string_view, 5> kRoundingNames{
    "to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"};

constexpr std::string_view name_of(Rounding rounding) {
  return kRoundingNames.at(static_cast<std::size_t>(rounding));
}

constexpr bool is_to_nearest(Rounding rounding) {
  return rounding == Rounding::to_nearest_even || rounding == Rounding::to_nearest_away;
}

// The name must be one of the above.
constexpr Rounding rounding_named(std::string_view name) {
  return static_cast<Rounding>(std::ranges::find(kRoundingNames, name) - kRoundingNames.begin());
}

}  // namespace assay
