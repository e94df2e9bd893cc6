#pragma once

#include <span>
#include <string>
#include <string_view>

namespace assay {

// An exact model of a real way of computing: a bundle of independent choices.
struct Profile {
  struct Choices {
    bool flushes_subnormals = false;
    bool limits_nan_payloads = false;
    bool keeps_infinities = false;
    bool divides_scales_in_f32 = false;
    bool rounds_once = false;
    bool lacks_power_of_two_path = false;
    bool has_avx2_blocks = false;
    bool shares_one_shift = false;
    bool is_delegate = false;  // what XNNPACK does not take is left to the optimized kernels

    bool operator==(const Choices&) const = default;
  };

  bool is_default() const { return choices == Choices{}; }

  std::string name = "tflite";
  Choices choices = {};
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): so short a name needs no allocation
inline const Profile kDefaultProfile;

struct NamedProfile {
  // A choice about floats never meets one about quantized values in the same lane.
  enum class Kind { implementation, float_choice, quantized_choice };

  std::string_view name;
  Kind kind;
  std::string_view summary;
  void (*choose)(Profile::Choices& choices);
};

// Where several explain a failure, the first is named.
std::span<const NamedProfile> all_profiles();

// One name, or several joined by "+". Throws Error, with the nearest spelling, for an unknown one.
Profile find_profile(std::string_view names);

}  // namespace assay
