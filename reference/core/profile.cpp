#include "reference/core/profile.h"

#include <algorithm>
#include <array>

#include "reference/core/spelling.h"

namespace assay {
namespace {

using enum NamedProfile::Kind;
using Choices = Profile::Choices;

template <bool Choices::*... members>
void set(Choices& choices) {
  ((choices.*members = true), ...);
}

constexpr std::array kProfiles{
    NamedProfile{"tflite", implementation,
                 "TFLite's reference kernels: multipliers derived in float64, products rounded "
                 "twice; IEEE floats",
                 [](Choices& /*all at their defaults*/) {}},
    NamedProfile{"flush-subnormals", float_choice,
                 "subnormal operands and results are zeros of their sign, as on Helium",
                 set<&Choices::flushes_subnormals>},
    NamedProfile{"strict-nan", float_choice, "a computed NaN must have a payload that LLVM allows",
                 set<&Choices::limits_nan_payloads>},
    NamedProfile{"tflm", implementation,
                 "TFLite Micro: SUB divides its scales in float32, and has no power-of-two path",
                 set<&Choices::divides_scales_in_f32, &Choices::lacks_power_of_two_path>},
    NamedProfile{"tflm-single-rounding", implementation,
                 "tflm built for single rounding: each product is rounded once, and ties go up",
                 set<&Choices::divides_scales_in_f32, &Choices::lacks_power_of_two_path,
                     &Choices::rounds_once>},
    NamedProfile{"tflite-optimized", implementation,
                 "TFLite's AVX2 kernels: whole blocks of 16 in an i16 SUB truncate their "
                 "products, and ties go up",
                 set<&Choices::has_avx2_blocks>},
    NamedProfile{
        "xnnpack", implementation,
        "the XNNPACK delegate: 8-bit SUB rounds once, with ties up; f32 keeps infinities "
        "and flushes subnormals; the rest is tflite-optimized",
        set<&Choices::shares_one_shift, &Choices::keeps_infinities, &Choices::flushes_subnormals,
            &Choices::has_avx2_blocks, &Choices::is_delegate>},
    NamedProfile{"xnnpack-without-avx2", implementation,
                 "xnnpack in a build without TFLite's AVX2 kernels, such as LiteRT's on PyPI",
                 set<&Choices::shares_one_shift, &Choices::keeps_infinities,
                     &Choices::flushes_subnormals, &Choices::is_delegate>},
    NamedProfile{"single-rounding", quantized_choice,
                 "each product is rounded once, and ties go up, not away from zero",
                 set<&Choices::rounds_once>},
    NamedProfile{"f32-ratios", quantized_choice, "scales are divided in float32, not float64",
                 set<&Choices::divides_scales_in_f32>},
    NamedProfile{"no-power-of-two", quantized_choice,
                 "pot_scale_int16 is ignored, so i16 always takes the general path",
                 set<&Choices::lacks_power_of_two_path>},
    NamedProfile{"one-shift", quantized_choice,
                 "8-bit operands get 21-bit multipliers that share one shift, with ties up; "
                 "bounds round to even",
                 set<&Choices::shares_one_shift>},
    NamedProfile{"keep-infinities", float_choice,
                 "a missing activation bound is infinite, not the largest finite value",
                 set<&Choices::keeps_infinities>},
};

}  // namespace

std::span<const NamedProfile> all_profiles() { return kProfiles; }

Profile find_profile(std::string_view names) {
  Profile profile{.name = ""};
  for (std::size_t start = 0; start <= names.size();) {
    const std::size_t end = std::min(names.find_first_of("+,", start), names.size());
    const NamedProfile& part = find_named("profile", kProfiles, names.substr(start, end - start));
    part.choose(profile.choices);
    profile.name.append(start == 0 ? "" : "+").append(part.name);
    start = end + 1;
  }
  return profile;
}

}  // namespace assay
