#include "vectors/ops/arith/subf/testfloat.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "reference/lane/floats.h"
#include "reference/numeric/soft_float.h"
#include "reference/registry/descriptors.h"
#include "vectors/ops/arith/subf/rounding.h"

namespace assay::arith::subf {
namespace {

// In the order of Rounding.
constexpr std::array<std::string_view, 5> kOptions{"rnear_even", "rmin", "rmax", "rminMag",
                                                   "rnear_maxMag"};
constexpr Bits kInexact = 0x01;
constexpr Bits kOverflow = 0x04;
constexpr Bits kInvalid = 0x10;

std::string digits(Bits bits, int width) {
  std::string hex = hexadecimal(bits, width).substr(2);
  std::ranges::transform(hex, hex.begin(),
                         [](char c) { return static_cast<char>(std::toupper(c)); });
  return hex;
}

// Underflow never occurs, since a subnormal difference is exact.
Bits flags_of(const FloatFormat& format, Bits a, Bits b, const FloatSubtraction<Bits>& steps) {
  const auto signals = [&](Bits x) {
    return format.is_nan(x) && (x & *format.canonical_nan()) != *format.canonical_nan();
  };
  if (format.is_nan(a) || format.is_nan(b)) return signals(a) || signals(b) ? kInvalid : 0;
  if (steps.overflowed != 0) return kOverflow | kInexact;
  if (format.is_nan(steps.result)) return kInvalid;
  return value_of(format, a) && value_of(format, b) && steps.dropped_bits() != 0 ? kInexact : 0;
}

}  // namespace

std::optional<FilePart> testfloat_lines(const Golden& golden) {
  const Case& test = golden.test;
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  // The flags are IEEE's, so they belong with no other result.
  if (!outputs || !test.attributes.get<Words>("fastmath").empty() ||
      golden.expected != descriptor().evaluate(test, kDefaultProfile, nullptr)) {
    return std::nullopt;
  }
  const FloatFormat format = test.inputs[0]->type().format();
  const Rounding rounding = rounding_of(test);
  FilePart part{text(format.stores_leading_bit ? "extF80" : format.name, "_sub.",
                     kOptions.at(static_cast<std::size_t>(rounding)), ".txt"),
                ""};
  for (std::size_t lane = 0; lane < test.inputs[0]->size(); ++lane) {
    const Freedom* freedom = outputs->at(0).freedom_of(lane);
    if (freedom && freedom->kind == Freedom::Kind::anything) continue;
    const Bits a = test.inputs[0]->bits(lane);
    const Bits b = test.inputs[1]->bits(lane);
    const FloatSubtraction<Bits> steps = SoftFloat<Bits>(format).subtract(a, b, rounding);
    for (const Bits code : {a, b, steps.result}) part.text += digits(code, format.width()) + ' ';
    part.text += digits(flags_of(format, a, b, steps), 8) + '\n';
  }
  return part.text.empty() ? std::nullopt : std::optional(std::move(part));
}

}  // namespace assay::arith::subf
