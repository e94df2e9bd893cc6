// The attributes that an op gained after a release had stored fingerprints of its cases.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace assay {

// At its default, such an attribute is no part of a fingerprint, so those stored before still
// match.
inline bool is_gained_attribute(std::string_view op, std::string_view attribute) {
  using Gained = std::pair<std::string_view, std::string_view>;
  constexpr std::array kGained{Gained{"tfl.add", "pot_scale_int16"},
                               Gained{"tfl.conv_2d", "quantized_bias_type"},
                               Gained{"tfl.fully_connected", "quantized_bias_type"}};
  return std::ranges::count(kGained, Gained{op, attribute}) > 0;
}

}  // namespace assay
