// A second opinion on tfl.div, from Eigen's broadcasting and the host's division.
#include "oracle/formulas/binary.h"

namespace assay::opinion::tfl::div {
namespace {

Opinion quotient(const Binary& operands, const AttributeLookup& /*attributes*/) {
  return unquantized(operands, Arithmetic::divide);
}

Opinion answer(const Question& question) {
  if (question.has_operands(2) && question.input(0).type != "f32") return undefined("a is not f32");
  return answer_binary(question, quotient);
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .usual_types = "f32"}; }

}  // namespace assay::opinion::tfl::div
