#include "vectors/ops/tfl/sub/witness.h"

#include <algorithm>
#include <bit>

#include "reference/numeric/ties.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/sub/recipe.h"

namespace assay::tfl::sub {
namespace {

using Factor = Multiplier<std::int64_t>;

struct Ratios {
  explicit Ratios(const Scales& scales, int left_shift)
      : t(2 * std::max(scales.a.scale, scales.b.scale)),
        d(two_to_the(left_shift) * scales.y.scale) {}
  float t;
  float d;
};

Factor rounded_other_way(Factor factor, double ratio) {
  const auto unit = static_cast<double>(std::int64_t{1} << (31 - factor.exponent));
  const double error = ratio * unit - static_cast<double>(factor.significand);
  if (error != 0) factor.significand += error > 0 ? 1 : -1;
  return factor;
}

// One rescaling by numerator / denominator, with whichever slip belongs to this stage.
std::int64_t rescale_with(Slip slip, bool is_output, std::int64_t x, Factor factor, float numerator,
                          float denominator) {
  if (slip == Slip::float32_ratios) factor = encode_multiplier(numerator / denominator);
  if (slip == (is_output ? Slip::output_multiplier : Slip::input_multiplier)) {
    factor = rounded_other_way(factor, double{numerator} / double{denominator});
  }
  const Rescaling<std::int64_t> steps = rescale(x, factor);
  if (slip == (is_output ? Slip::output_product_tie : Slip::input_product_tie) &&
      is_tie(steps.product, 31)) {
    return rounding_shift(steps.high - 1, -factor.exponent);
  }
  if (slip == (is_output ? Slip::output_shift_tie : Slip::input_shift_tie) &&
      is_tie(steps.high, -factor.exponent)) {
    return steps.result + (steps.high < 0 ? 1 : -1);
  }
  return steps.result;
}

std::int64_t difference_with(Slip slip, const General& path, const Witness& at) {
  const General::Steps steps = path.steps(at.a, at.b);
  const float t = Ratios(at.scales, path.left_shift).t;
  return rescale_with(slip, false, steps.a_shifted, path.a_multiplier, at.scales.a.scale, t) -
         rescale_with(slip, false, steps.b_shifted, path.b_multiplier, at.scales.b.scale, t);
}

bool is_input_slip(Slip slip) {
  return slip == Slip::input_product_tie || slip == Slip::input_shift_tie ||
         slip == Slip::input_multiplier;
}

class Search {
 public:
  Search(Random& random, ElementType type, Slip slip) : random_(random), type_(type), slip_(slip) {}

  std::optional<Witness> attempt() {
    draw_scales();
    const std::optional<General> path = general_path(type_, at_.scales);
    if (!path || !draw_operands(*path)) return std::nullopt;
    const std::int64_t difference = path->steps(at_.a, at_.b).difference;
    if (is_input_slip(slip_) && difference_with(slip_, *path, at_) == difference)
      return std::nullopt;
    // A tie in the output's product needs a multiplier with few bits, so there the output's scale
    // stays a power of two times the larger input's, and the smaller input's is what moves.
    return find_border(slip_ == Slip::output_product_tie ? smaller().scale : at_.scales.y.scale);
  }

 private:
  QuantParams& smaller() { return a_is_smaller_ ? at_.scales.a : at_.scales.b; }

  void draw_scales() {
    const float larger = random_scale(random_, -9, -3);
    const float fraction = random_scale(random_, slip_ == Slip::input_shift_tie ? -4 : -2, -1);
    const float output = larger * two_to_the(random_.between(-3, 2));
    a_is_smaller_ = random_.one_in(2);
    at_.scales = with_zero_points(random_, type_, {larger, larger, output});
    smaller().scale *= fraction;
  }

  // Operands near their zero points let the last place of a scale make the finest difference.
  bool draw_operands(const General& path) {
    const bool fine = slip_ == Slip::output_product_tie || slip_ == Slip::output_shift_tie;
    const std::int64_t widest = std::int64_t{type_ == kI16 ? 128 : 1} * (fine ? 12 : 127);
    const std::int64_t reach = random_.between(1, widest);
    std::int64_t small = random_.between(-reach, reach);
    const std::int64_t large = random_.between(-reach, reach);
    if (slip_ == Slip::input_product_tie) {
      // The product is a tie when it has exactly 30 trailing zeros.
      const Factor& factor = a_is_smaller_ ? path.a_multiplier : path.b_multiplier;
      const int zeros =
          30 - path.left_shift - std::countr_zero(static_cast<std::uint64_t>(factor.significand));
      if (zeros < 0) return false;
      small = (small >> zeros | 1) << zeros;
    }
    at_.a = at_.scales.a.zero_point + (a_is_smaller_ ? small : large);
    at_.b = at_.scales.b.zero_point + (a_is_smaller_ ? large : small);
    return std::min(at_.a, at_.b) >= type_.min() && std::max(at_.a, at_.b) <= type_.max();
  }

  // Bisects a scale to two neighbouring floats between which the result changes, and tries both.
  std::optional<Witness> find_border(float& scale) {
    const float start = scale;
    const auto result_at = [&](std::int64_t places) {
      scale = step_float(start, places);
      const std::optional<General> path = general_path(type_, at_.scales);
      return path ? path->steps(at_.a, at_.b).y : INT64_MIN;
    };
    std::int64_t near = 0;
    std::int64_t far = -(1 << 23);  // half the scale
    const std::int64_t first = result_at(near);
    if (result_at(far) == first) return std::nullopt;
    while (near - far > 1) {
      const std::int64_t middle = (near + far) / 2;
      (result_at(middle) == first ? near : far) = middle;
    }
    for (const std::int64_t places : {near, far}) {
      const std::int64_t right = result_at(places);
      const std::optional<General> path = general_path(type_, at_.scales);
      if (path && result_with(slip_, *path, at_) != right) return at_;
    }
    return std::nullopt;
  }

  Random& random_;
  ElementType type_;
  Slip slip_;
  Witness at_{};
  bool a_is_smaller_ = false;
};

}  // namespace

std::int64_t result_with(Slip slip, const General& path, const Witness& witness) {
  const Ratios ratios(witness.scales, path.left_shift);
  const std::int64_t w = rescale_with(slip, true, difference_with(slip, path, witness),
                                      path.y_multiplier, ratios.t, ratios.d);
  return clamp(w + path.y_zero_point, path.low, path.high);
}

Witness find_witness(Random& random, ElementType type, Slip slip) {
  Search search(random, type, slip);
  while (true) {
    if (const std::optional<Witness> witness = search.attempt()) return *witness;
  }
}

}  // namespace assay::tfl::sub
