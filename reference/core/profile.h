#pragma once

#include <array>
#include <string_view>

namespace assay {

// An exact model of a real, named way of computing.
struct Profile {
  std::string_view name;
  std::string_view summary;
};

inline constexpr std::array kProfiles{
    Profile{"tflite",
            "TFLite's reference kernels: multipliers derived in float64, products rounded twice"},
};

inline constexpr const Profile& kDefaultProfile = kProfiles[0];

}  // namespace assay
