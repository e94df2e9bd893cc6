// A second opinion on tfl.maximum, from Eigen's broadcasting and the host's comparisons.
#include "oracle/formulas/binary.h"

namespace assay::opinion::tfl::maximum {
namespace {

template <typename T>
Opinion greater_of(const Operand& a, const Operand& b, const Shape& shape) {
  return for_each_pair<T>(a, b, shape,
                          [](T first, T second) { return first > second ? first : second; });
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  if (b.type != a.type || !question.keeps_its_type())
    return undefined("the operands differ in type");
  const Operand output = output_or_implied(question, a);
  if (is_quantized(a.type)) {
    if (const Refusal refusal = check_quantized(a.type, {&a, &b, &output})) return *refusal;
  } else if (!is_unquantized(a.type)) {
    return undefined("the operands are " + a.type);
  }
  const auto broadcast = checked_broadcast(a, b);
  if (const auto* refusal = std::get_if<Opinion>(&broadcast)) return *refusal;
  const auto& shape = std::get<Shape>(broadcast);
  if (a.type == "f32") return greater_of<float>(a, b, shape);
  if (a.type == "i32") return greater_of<std::int32_t>(a, b, shape);
  if (a.type == "i64") return greater_of<std::int64_t>(a, b, shape);
  if (const Refusal refusal = check_same_quantization(a, std::vector{b, output})) return *refusal;
  if (a.type == "i16") return greater_of<std::int16_t>(a, b, shape);
  return a.type == "i8" ? greater_of<std::int8_t>(a, b, shape)
                        : greater_of<std::uint8_t>(a, b, shape);
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::maximum
