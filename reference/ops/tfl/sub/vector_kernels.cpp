#include "reference/ops/tfl/sub/vector_kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>

#include "reference/ops/tfl/sub/rules.h"

namespace assay::tfl::sub {
namespace {

constexpr std::size_t kHighestDelegatedRank = 6;
constexpr int kLeastRatioExponent = -10;
constexpr int kGreatestRatioExponent = 7;

bool is_positive_normal(float scale) {
  return scale >= std::numeric_limits<float>::min() && scale <= std::numeric_limits<float>::max();
}

std::int64_t even_bound(std::optional<int> bound, std::int64_t missing, ElementType type,
                        QuantParams output) {
  if (!bound) return missing;
  const float real =
      static_cast<float>(*bound) / output.scale + static_cast<float>(output.zero_point);
  return round_half_even(
      std::clamp(real, static_cast<float>(type.min()), static_cast<float>(type.max())));
}

Shape padded_to(std::size_t rank, Shape shape) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

}  // namespace

Profile::Choices choices_for(const Case& two_inputs, const Profile::Choices& choices) {
  Profile::Choices own = choices;
  const std::size_t rank = std::max(two_inputs.inputs[0]->rank(), two_inputs.inputs[1]->rank());
  const bool is_taken =
      rank <= kHighestDelegatedRank && !activation_is_ignored(two_inputs.attributes);
  if (choices.is_delegate && !is_taken)
    own.shares_one_shift = own.keeps_infinities = own.flushes_subnormals = false;
  return own;
}

int ratio_exponent(QuantParams input, QuantParams output) {
  if (output.scale == 0) return 128;
  const auto bits = std::bit_cast<std::uint32_t>(input.scale / output.scale);
  return static_cast<int>(bits >> 23 & 0xff) - 127;
}

std::optional<Plan> plan_one_shift(ElementType type, const Scales& scales,
                                   const Activation& activation, Trace* trace) {
  const auto [least, greatest] =
      std::minmax({ratio_exponent(scales.a, scales.y), ratio_exponent(scales.b, scales.y)});
  if (least < kLeastRatioExponent || greatest > kGreatestRatioExponent) return std::nullopt;
  const std::array all{scales.a.scale, scales.b.scale, scales.y.scale};
  if (!std::ranges::all_of(all, is_positive_normal)) {
    return reject(kPositiveScales, "one shift needs positive, normal scales, not ", all[0], ", ",
                  all[1], " -> ", all[2]);
  }
  const int shift = 20 - greatest;
  const auto multiplier = [&](QuantParams input) {
    return round_half_even(double{input.scale / scales.y.scale} * static_cast<double>(1 << shift));
  };
  const OneShift path{.a_zero_point = scales.a.zero_point,
                      .b_zero_point = scales.b.zero_point,
                      .y_zero_point = scales.y.zero_point,
                      .a_multiplier = multiplier(scales.a),
                      .b_multiplier = multiplier(scales.b),
                      .shift = shift,
                      .low = even_bound(activation.low, type.min(), type, scales.y),
                      .high = even_bound(activation.high, type.max(), type, scales.y)};
  if (trace) {
    trace->note("path", "one shift", "p = s1 / so and q = s2 / so, in f32");
    trace->note("k", shift, "20 - floor(log2 max(p, q))");
    trace->note("P, R", text(path.a_multiplier, ", ", path.b_multiplier),
                "p * 2^k and q * 2^k, ties to even");
  }
  return path;
}

// The kernel has five loops. From the innermost: over both operands, over one of them, over both,
// over the other, and over both.
std::size_t stretch_length(const Shape& a, const Shape& b) {
  std::size_t axes = std::max(a.size(), b.size());
  Shape first = padded_to(axes, a);
  Shape second = padded_to(axes, b);
  const auto merge_while = [&](auto holds) {
    std::size_t lanes = 1;
    for (; axes > 0 && holds(first[axes - 1], second[axes - 1]); --axes) lanes *= first[axes - 1];
    return lanes;
  };
  const std::size_t stretch = merge_while(std::equal_to{});
  if (axes > 0 && first[axes - 1] != 1) first.swap(second);
  merge_while([](std::int64_t of_first, std::int64_t) { return of_first == 1; });
  merge_while(std::equal_to{});
  merge_while([](std::int64_t, std::int64_t of_second) { return of_second == 1; });
  merge_while(std::equal_to{});
  return axes == 0 ? stretch : 1;
}

}  // namespace assay::tfl::sub
