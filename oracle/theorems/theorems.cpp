#include "oracle/theorems/theorem.h"

namespace assay {

std::vector<TheoremResult> prove_theorems(bool falsified, const QueryLog& log) {
  std::vector<TheoremResult> results;
  for (const auto& group : {smt::affine_lemmas(), smt::tensor_theorems()}) {
    for (const smt::Theorem& theorem : group) {
      smt::Argument argument(theorem.id, falsified, log);
      theorem.argue(argument);
      results.push_back({theorem.id, theorem.statement, argument.verdict()});
    }
  }
  return results;
}

}  // namespace assay
