// Scales, zero points and lanes.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "reference/core/op.h"
#include "vectors/cases/edits.h"
#include "vectors/shrink/reductions.h"

namespace assay {
namespace {

constexpr std::size_t kLanesOneByOne = 8;
constexpr std::size_t kScalesOneByOne = 8;
constexpr std::size_t kTensorsOneByOne = 32;

bool is_narrow_integer(ElementType type) { return !type.is_float() && type.width() < 64; }

// The real values stay as they are, as far as the type can hold them.
void remove_zero_point(Tensor& x) {
  if (!x.quantization || x.quantization->scales.size() != 1 || !is_narrow_integer(x.type())) return;
  const std::int32_t zero_point = std::exchange(x.quantization->zero_points[0], 0);
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, std::clamp(x.integer(lane) - zero_point, x.type().min(), x.type().max()));
}

std::vector<Bits> lanes_below(ElementType type, Bits bits) {
  if (type.is_float()) return floats_below(type.format(), bits);
  if (type.width() > 64 || (type.width() == 64 && !type.is_signed())) return {0, 1, bits / 2};
  std::vector<Bits> codes;
  for (const std::int64_t value : integers_below(type.integer(bits)))
    codes.push_back(static_cast<Bits>(value));
  return codes;
}

// Two operands that move together keep their difference, or for floats its significand.
void add_joint_moves(std::vector<Case>& cases, const Case& test) {
  if (!test.op->is_elementwise || test.inputs.size() != 2 || !test.op->has_answer(test)) return;
  const ElementType type = test.inputs[0]->type();
  for (const std::optional<Tensor>& anchor : test.inputs) {
    if (anchor->size() == 0 || anchor->size() > kSmallCase) return;
    Bits step = anchor->bits(0);
    if (type.is_float()) {
      const FloatFormat& format = type.format();
      const int position = format.exponent_position();
      step = (((step & format.magnitude_mask()) >> position) - format.bias) << position;
    }
    for (std::optional<Tensor>& input : cases.emplace_back(test).inputs) {
      for (std::size_t lane = 0; lane < input->size(); ++lane)
        input->set_bits(lane, input->bits(lane) - step);
    }
  }
}

void add_simpler_lanes(std::vector<Case>& cases, const Case& test, std::size_t input) {
  const Tensor& x = *test.inputs[input];
  const auto with_lanes = [&](std::size_t first, std::size_t count, const auto& bits_of) {
    Tensor& y = *cases.emplace_back(test).inputs[input];
    for (std::size_t lane = first; lane < std::min(first + count, y.size()); ++lane)
      y.set_bits(lane, bits_of(lane));
  };
  if (!x.type().is_float()) with_lanes(0, x.size(), [](std::size_t lane) { return lane + 1; });
  const std::size_t least = x.size() <= 64 ? 1 : x.size() / 8;
  for (std::size_t count = std::bit_ceil(x.size()); count >= least; count /= 2) {
    for (std::size_t first = 0; first < x.size(); first += count)
      with_lanes(first, count, [](std::size_t) { return 0; });
  }
  // Equal lanes change together, and only the first few values are worth the trials.
  std::vector<Bits> seen{0};
  for (std::size_t lane = 0; x.size() <= kSmallCase && lane < x.size(); ++lane) {
    const Bits bits = x.bits(lane);
    if (seen.size() > kLanesOneByOne || std::ranges::count(seen, bits) > 0) continue;
    seen.push_back(bits);
    for (const Bits other : lanes_below(x.type(), bits))
      with_lanes(0, x.size(), [&](std::size_t i) { return x.bits(i) == bits ? other : x.bits(i); });
  }
}

}  // namespace

std::vector<std::int64_t> integers_below(std::int64_t value) {
  std::vector<std::int64_t> values{0, 1, -1};
  if (value < 0 && value != INT64_MIN) values.push_back(-value);
  for (std::int64_t kept = value / 256; kept != 0; kept /= 256)
    values.insert(values.begin() + 3, kept);
  for (std::int64_t cut = value / 2; cut != 0; cut /= cut > 256 || cut < -256 ? 16 : 2)
    values.push_back(value - cut);
  return values;
}

std::vector<Bits> floats_below(const FloatFormat& format, Bits code) {
  const int position = format.exponent_position();
  const Bits fraction_mask = low_bits(format.fraction_bits);
  const Bits leading_bit = format.stores_leading_bit ? fraction_mask + 1 : 0;
  const Bits bias = static_cast<Bits>(format.bias);
  std::vector<Bits> codes{0, bias << position | leading_bit, code & ~format.sign_mask()};
  for (int low = format.fraction_bits; low > 0; low = low * 2 / 3) {
    codes.insert(codes.end(), {code & ~low_bits(low), code & ~(fraction_mask ^ low_bits(low))});
  }
  const Bits fraction = code & fraction_mask;
  codes.push_back(code ^ (fraction & (0 - fraction)));
  const auto exponent = static_cast<std::int64_t>((code & format.magnitude_mask()) >> position);
  for (std::int64_t step = exponent - format.bias; step != 0; step /= 2)
    codes.push_back(code - (static_cast<Bits>(step) << position));
  return codes;
}

std::vector<Case> with_simpler_scales(const Case& test) {
  std::vector<Case> cases;
  Case copy = test;
  const std::vector<Quantization*> now = quantizations_of(copy);
  const auto add = [&]() -> std::vector<Quantization*> {
    return quantizations_of(cases.emplace_back(test));
  };
  if (now.empty()) return cases;
  for (std::optional<Tensor>& input : cases.emplace_back(test).inputs) {
    if (input) remove_zero_point(*input);
  }
  for (Quantization* one : quantizations_of(cases.back())) one->zero_points[0] = 0;
  for (Quantization* one : add()) one->scales[0] = 1;
  // The tensors of a variadic input have one scale, and there may be hundreds.
  if (test.op->is_variadic && now.size() > kScalesOneByOne) return cases;
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    if (!test.inputs[i]) continue;
    remove_zero_point(*cases.emplace_back(test).inputs[i]);
    cases.emplace_back(test).inputs[i]->quantization.reset();
  }
  for (std::size_t i = 0; i < now.size(); ++i) {
    const float scale = now[i]->scales[0];
    // Only their ratios matter, mostly.
    const auto power = std::bit_cast<float>(std::bit_cast<std::uint32_t>(scale) & 0x7f800000);
    for (const float unit : {scale, power}) {
      for (Quantization* one : add()) one->scales[0] /= unit;
    }
    for (const Quantization* other : now) add()[i]->scales[0] = other->scales[0];
    for (const Bits code : floats_below(kSingle, std::bit_cast<std::uint32_t>(scale)))
      add()[i]->scales[0] = single_of(code);
    for (const std::int64_t zero_point : integers_below(now[i]->zero_points[0]))
      add()[i]->zero_points[0] =
          static_cast<std::int32_t>(std::min<std::int64_t>(zero_point, INT32_MAX));
  }
  std::erase_if(cases, [](Case& other) {
    return std::ranges::any_of(quantizations_of(other), [](const Quantization* one) {
      return !std::isfinite(one->scales[0]);
    });
  });
  return cases;
}

std::vector<Case> with_simpler_values(const Case& test) {
  std::vector<Case> cases;
  // A copy of the case for each change to each tensor would grow with the square of their number.
  if (test.inputs.size() > kTensorsOneByOne) return cases;
  add_joint_moves(cases, test);
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    if (test.inputs[i] && test.inputs[i]->size() > 0) add_simpler_lanes(cases, test, i);
  }
  return cases;
}

}  // namespace assay
