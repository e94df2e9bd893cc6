// The rounding modes and their names.
#pragma once

#include <optional>
#include <string_view>

namespace assay::opinion::subf {

enum class Rounding { to_nearest_even, downward, upward, toward_zero, to_nearest_away };

inline std::optional<Rounding> find_rounding(std::string_view name) {
  if (name == "to_nearest_even") return Rounding::to_nearest_even;
  if (name == "downward") return Rounding::downward;
  if (name == "upward") return Rounding::upward;
  if (name == "toward_zero") return Rounding::toward_zero;
  if (name == "to_nearest_away") return Rounding::to_nearest_away;
  return std::nullopt;
}

}  // namespace assay::opinion::subf
