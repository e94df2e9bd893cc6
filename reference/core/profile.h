#pragma once

#include <array>
#include <string>
#include <string_view>

namespace assay {

// An exact model of a real way of computing: a bundle of independent choices.
struct Profile {
  struct Choices {
    bool flushes_subnormals = false;
    bool limits_nan_payloads = false;

    bool operator==(const Choices&) const = default;
  };

  bool is_default() const { return choices == Choices{}; }

  std::string name = "tflite";
  Choices choices = {};
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): so short a name needs no allocation
inline const Profile kDefaultProfile;

struct NamedProfile {
  std::string_view name;
  std::string_view summary;
  void (*choose)(Profile::Choices& choices);
};

inline constexpr std::array kProfiles{
    NamedProfile{"tflite",
                 "TFLite's reference kernels: multipliers derived in float64, products rounded "
                 "twice; IEEE floats",
                 [](Profile::Choices&) {}},
    NamedProfile{"flush-subnormals",
                 "subnormal operands and results are zeros of their sign, as on Helium",
                 [](Profile::Choices& choices) { choices.flushes_subnormals = true; }},
    NamedProfile{"strict-nan", "a computed NaN must have a payload that LLVM allows",
                 [](Profile::Choices& choices) { choices.limits_nan_payloads = true; }},
};

// One name, or several joined by "+". Throws Error, with the nearest spelling, for an unknown one.
Profile find_profile(std::string_view names);

}  // namespace assay
