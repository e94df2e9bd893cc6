#include "oracle/theorems/theorem.h"

namespace assay {
namespace {

TheoremResult prove(const smt::Theorem& theorem, bool falsified, const QueryLog& log) {
  smt::Argument argument(theorem.id, falsified, log);
  theorem.argue(argument);
  return {theorem.id, theorem.statement, argument.verdict()};
}

}  // namespace

std::vector<TheoremResult> prove_theorems(bool falsified, const QueryLog& log) {
  const std::vector floats{smt::subtraction_theorem("T5", kHalf, Rounding::to_nearest_even),
                           smt::subtraction_theorem("T6", kBrainFloat, Rounding::to_nearest_even)};
  std::vector<TheoremResult> results;
  for (const auto& group : {smt::affine_lemmas(), smt::tensor_theorems(), smt::sub_theorems(),
                            floats, smt::width_theorems()}) {
    for (const smt::Theorem& theorem : group) results.push_back(prove(theorem, falsified, log));
  }
  return results;
}

TheoremResult prove_subtraction(const FloatFormat& format, Rounding rounding,
                                bool without_sticky_bit, const QueryLog& log) {
  return prove(smt::subtraction_theorem(std::string(format.name), format, rounding),
               without_sticky_bit, log);
}

}  // namespace assay
