// A second opinion on tfl.logical_and, from Eigen's broadcasting.
#include <functional>

#include "oracle/formulas/binary.h"

namespace assay::opinion::tfl::logical_and {
namespace {

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  if (a.type != "i1" || b.type != "i1" || !question.keeps_its_type())
    return undefined("an operand is not i1");
  const auto broadcast = checked_broadcast(a, b);
  if (const auto* refusal = std::get_if<Opinion>(&broadcast)) return *refusal;
  return for_each_pair<std::uint8_t>(a, b, std::get<Shape>(broadcast), std::logical_and());
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::logical_and
