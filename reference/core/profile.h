#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// Where the ratio s1 s2 / so is rounded to float32: nowhere, after the product, or after both
// steps.
enum class RatioRule { f64, f32_product, f32 };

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
    bool is_optimized = false;
    bool is_micro = false;
    bool is_litert = false;
    bool sends_shift_ties_up = false;
    bool rescales_in_f32 = false;
    bool rescales_in_f64 = false;
    bool has_float_softmax = false;
    std::optional<RatioRule> ratio_rule = {};  // in place of each int8 op's own

    bool operator==(const Choices&) const = default;
  };

  bool is_default() const { return choices == Choices{}; }
  bool operator==(const Profile& other) const { return choices == other.choices; }

  std::string name = "tflite";
  Choices choices = {};
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): so short a name needs no allocation
inline const Profile kDefaultProfile;

struct NamedProfile {
  enum class Kind { implementation, choice };

  std::string_view name;
  Kind kind;
  std::string_view summary;
  void (*choose)(Profile::Choices& choices);
};

// Where several explain a failure, the first is named.
std::span<const NamedProfile> all_profiles();

// Every way to take at most one name from each group, and at least one in all, joined by "+".
std::vector<std::string> mixes_of(const std::vector<std::vector<std::string_view>>& groups);

// One name, or several joined by "+". Throws Error, with the nearest spelling, for an unknown one.
Profile find_profile(std::string_view names);

}  // namespace assay
