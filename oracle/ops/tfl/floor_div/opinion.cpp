// A second opinion on tfl.floor_div, from Eigen's broadcasting and the host's doubles.
#include <algorithm>
#include <cmath>

#include "oracle/formulas/binary.h"

namespace assay::opinion::tfl::floor_div {
namespace {

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  if (a.type != "i32" || b.type != "i32" || !question.keeps_its_type())
    return undefined("the operands are not all i32");
  const auto broadcast = checked_broadcast(a, b);
  if (const auto* refusal = std::get_if<Opinion>(&broadcast)) return *refusal;
  const auto& shape = std::get<Shape>(broadcast);
  if (std::ranges::count(lanes_of<std::int32_t>(b), 0) > 0) return rejected("a divisor is 0");
  // A quotient that is no integer is too far from one to round to it.
  return for_each_pair<std::int32_t>(a, b, shape, [](double dividend, double divisor) {
    return static_cast<std::int32_t>(static_cast<std::int64_t>(std::floor(dividend / divisor)));
  });
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .usual_types = "i32"}; }

}  // namespace assay::opinion::tfl::floor_div
