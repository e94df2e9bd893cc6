// A second opinion on tfl.logistic, from gemmlowp's logistic for i8 and the host's exp for the
// table of i16.
#include <cmath>

#include "oracle/formulas/sigmoid.h"

namespace assay::opinion::tfl::logistic {
namespace {

std::int64_t of_int8(SeriesArgument argument) {
  return gemmlowp::RoundingDivideByPOT(gemmlowp::logistic(argument).raw(), 31 - 8) + INT8_MIN;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  const bool is_int8 = x.type == "i8";
  if (!is_int8 && x.type != "i16") return undefined("x is " + x.type);
  const Operand usual{.type = x.type,
                      .scales = {is_int8 ? 0x1p-8f : 0x1p-15f},
                      .zero_points = {is_int8 ? INT8_MIN : 0}};
  const Operand output = output_or_implied(question, usual);
  if (const Refusal refusal = check_quantized(x.type, {&x, &output})) return *refusal;
  if (output.scales != usual.scales || output.zero_points != usual.zero_points)
    return rejected("the output does not have the scale and zero point of a logistic function");
  if (is_int8) return by_series(x, output, of_int8);
  return by_table(x, output, power_of_two_exponent(x) == -12 ? 3 : 12288.0 * scale_of(x),
                  logistic_of_steps);
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .usual_types = "i8 i16"}; }

}  // namespace assay::opinion::tfl::logistic
