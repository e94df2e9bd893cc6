// A second opinion on tfl.cast, from the host's conversions.
#include <algorithm>

#include "oracle/formulas/quantized.h"

namespace assay::opinion::tfl::cast {
namespace {

template <typename From, typename To>
Opinion converted(const Operand& x) {
  std::vector<To> lanes;
  for (const From lane : lanes_of<From>(x)) lanes.push_back(static_cast<To>(lane));
  return computed(output_of(x.shape, lanes));
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  const std::string to = x.type == "f32" ? "i32" : "f32";
  if (question.output_or({to}).type != to) return undefined("the output is not " + to);
  if (x.type == "i8") return converted<std::int8_t, float>(x);
  if (x.type == "ui8") return converted<std::uint8_t, float>(x);
  if (x.type == "i16") return converted<std::int16_t, float>(x);
  if (x.type == "i32") return converted<std::int32_t, float>(x);
  if (x.type != "f32") return undefined("x is " + x.type);
  const auto fits = [](float lane) { return lane >= -0x1p31f && lane < 0x1p31f; };
  if (!std::ranges::all_of(lanes_of<float>(x), fits)) return undefined("an element is outside i32");
  return converted<float, std::int32_t>(x);
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::cast
