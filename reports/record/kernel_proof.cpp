#include "reports/record/kernel_proof.h"

#include <algorithm>

namespace assay {

std::string ProofFinding::in_words() const {
  if (kind == Kind::out_of_scope) return what;
  return text(place, place.empty() ? "" : ": ", "it ", what);
}

Proof KernelProof::verdict() const {
  if (std::ranges::any_of(findings, is_a_refutation, &ProofFinding::kind)) return Proof::refuted;
  return findings.empty() && !shapes.empty() ? Proof::proved : Proof::unknown;
}

bool KernelProof::is_out_of_scope() const {
  return shapes.empty() && findings.size() == 1 &&
         findings[0].kind == ProofFinding::Kind::out_of_scope;
}

std::string KernelProof::title() const {
  return text(subject.op, " ", subject.type, function.empty() ? "" : ", ", function);
}

}  // namespace assay
