#include "vectors/shrink/weight.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "vectors/cases/traits.h"

namespace assay {
namespace {

std::uint64_t bits_set(Bits bits) {
  return std::popcount(static_cast<std::uint64_t>(bits)) +
         std::popcount(static_cast<std::uint64_t>(bits >> 64));
}

std::uint64_t of_magnitude(Bits magnitude, bool is_negative) {
  constexpr Bits kExactBelow = 1 << 16;
  std::uint64_t halvings = 0;
  for (; magnitude >= kExactBelow; magnitude /= 2) ++halvings;
  return 2 * (halvings * std::uint64_t{kExactBelow} + static_cast<std::uint64_t>(magnitude)) +
         (is_negative ? 1 : 0);
}

std::uint64_t of_integer(std::int64_t value) {
  return of_magnitude(value < 0 ? 0 - static_cast<Bits>(value) : value, value < 0);
}

// Few bits in the fraction count for more than an exponent near 0.
std::uint64_t of_float(const FloatFormat& format, Bits code) {
  const std::uint64_t sign = (code & format.sign_mask()) != 0 ? 1 : 0;
  const Bits magnitude = code & format.magnitude_mask();
  if (magnitude == 0) return sign;
  const int exponent = static_cast<int>(magnitude >> format.exponent_position()) - format.bias;
  const std::uint64_t fraction = bits_set(magnitude & low_bits(format.fraction_bits));
  return 2 + sign + 2 * static_cast<std::uint64_t>(std::abs(exponent)) + (exponent < 0 ? 1 : 0) +
         (fraction << 16);
}

std::uint64_t of_lane(ElementType type, Bits bits) {
  if (type.is_float()) return of_float(type.format(), bits);
  const bool is_negative = type.is_signed() && bits > type.mask() / 2;
  return of_magnitude(is_negative ? (0 - bits) & type.mask() : bits, is_negative);
}

std::uint64_t of_quantization(const std::optional<Quantization>& quantization) {
  if (!quantization) return 0;
  std::uint64_t weight = 1;
  for (const float scale : quantization->scales)
    weight += of_float(kSingle, std::bit_cast<std::uint32_t>(scale));
  for (const std::int32_t zero_point : quantization->zero_points) weight += of_integer(zero_point);
  return weight;
}

struct AttributeWeight {
  static constexpr std::uint64_t kAnItem = std::uint64_t{1} << 24;

  std::uint64_t operator()(std::monostate /*left out*/) const { return 0; }
  std::uint64_t operator()(bool /*not the default*/) const { return 1; }
  std::uint64_t operator()(std::int64_t value) const { return of_integer(value); }
  std::uint64_t operator()(float value) const {
    return of_float(kSingle, std::bit_cast<std::uint32_t>(value));
  }
  std::uint64_t operator()(const std::string& words) const {
    if (!spec.choices.empty()) return std::ranges::find(spec.choices, words) - spec.choices.begin();
    std::uint64_t weight = 0;
    for (const unsigned char c : words) weight += kAnItem + c;
    return weight;
  }
  template <typename Item>
  std::uint64_t operator()(const std::vector<Item>& list) const {
    std::uint64_t weight = 0;
    for (const Item& item : list) weight += kAnItem + (*this)(item);
    return weight;
  }

  const AttributeSpec& spec;
};

}  // namespace

Weight weight_of(const Case& test, bool has_answer) {
  Weight weight{};
  auto& [traits, lanes, forms, attributes, scales, values] = weight;
  if (const auto of_case = traits_of(*test.op).of_case; of_case && has_answer)
    traits = std::popcount(of_case(test));
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    const AttributeValue& value = test.attributes.values()[i];
    if (value != spec.default_value) attributes += 1 + std::visit(AttributeWeight{spec}, value);
  }
  for (const OutputDeclaration& output : test.outputs)
    scales += 1 + of_quantization(output.quantization);
  for (const std::optional<Tensor>& input : test.inputs) {
    if (!input) continue;
    // An empty tensor may still have long axes.
    for (const std::int64_t extent : input->shape()) forms += 2 + (input->size() == 0 ? extent : 0);
    forms += (input->type() == kI8 ? 0 : 1) + (input->rank() == 0 ? 3 : 0);
    attributes += input->constant ? 1 : 0;
    lanes += input->size();
    scales += of_quantization(input->quantization);
    for (std::size_t lane = 0; lane < input->size(); ++lane)
      values += of_lane(input->type(), input->bits(lane));
  }
  return weight;
}

}  // namespace assay
