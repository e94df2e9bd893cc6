// S(a, r): from a wide integer to steps of the output's scale.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/families/int8/output_stage.h"
#include "reference/families/int8/rules.h"
#include "reference/numeric/fixed_point.h"

namespace assay::int8 {

enum class Rounder {
  twice,    // the product's ties go up, the shift's away from zero
  ties_up,  // both go up
  once,
  in_f32,
  in_f64,
};

struct Scheme {
  // `own` is what the op does in the profile's runtime. A choice that is named overrules it.
  static Scheme under(const Profile::Choices& choices, Scheme own);

  // Rescaling in float32 is XNNPACK's way, and so comes with its bounds.
  BoundTies bound_ties() const {
    return rounder == Rounder::in_f32 ? BoundTies::even : BoundTies::away;
  }

  RatioRule ratio_rule = RatioRule::f64;
  Rounder rounder = Rounder::twice;
};

inline constexpr Scheme kFloatRescale{RatioRule::f32, Rounder::in_f32};
inline constexpr Scheme kDoubleRescale{RatioRule::f64, Rounder::in_f64};

// s1 s2 / so
double ratio_of(float s1, float s2, float so, RatioRule rule);

// floor(log2 ratio), and -127 at the least.
std::int64_t exponent_of(double ratio);

struct Requantizer {
  // Far below this, every sum but 0 saturates. So a greater ratio can count as this one.
  static constexpr double kRatioLimit = 0x1p30;

  // The ratio is not negative.
  Requantizer(double own_ratio, Scheme own_scheme)
      : ratio(std::min(own_ratio, kRatioLimit)),
        multiplier(encode_multiplier(ratio)),
        scheme(own_scheme) {}

  std::int64_t left_shift() const { return std::max<std::int64_t>(multiplier.exponent, 0); }
  std::int64_t right_shift() const { return std::max<std::int64_t>(-multiplier.exponent, 0); }

  // Whether 32 bits are enough: for a, for a after the left shift, and for the result with zo.
  bool fits(std::int64_t a, std::int64_t zero_point) const;
  // A step beyond 2^62 is given as that, which the clamp to i8 does not show.
  Rescaling<std::int64_t> steps(std::int64_t a) const;

  // The suffix tells the steps of several requantizers apart.
  std::int64_t apply(std::int64_t a, Trace* trace, std::string_view suffix = "") const {
    const Rescaling<std::int64_t> own = steps(a);
    if (trace) note(*trace, own, suffix);
    return own.result;
  }
  void note(Trace& trace, const Rescaling<std::int64_t>& own, std::string_view suffix = "") const;

  double ratio;
  Multiplier<std::int64_t> multiplier;
  Scheme scheme;
};

// For OpDescriptor::profile_mixes.
std::vector<std::string> requantizer_mixes();

}  // namespace assay::int8
