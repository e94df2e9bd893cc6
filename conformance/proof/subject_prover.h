// Proves one function of a backend at each of its shapes.
#pragma once

#include "conformance/machine/machine.h"
#include "conformance/proof/subjects.h"
#include "oracle/layer/witness.h"
#include "reports/record/kernel_proof.h"

namespace assay {

// A finding that the compiled kernel has not yet seen.
struct Suspicion {
  ProofFinding finding;
  layer::Witness witness;
  std::size_t entry;
};

struct SubjectResult {
  Words shapes;  // at which the values are proved
  bool has_right_values = true;
  Words declined;                     // shapes
  bool declines_some_values = false;  // of a shape that it takes
  std::vector<Suspicion> suspicions;
  std::vector<ProofFinding> unknowns;
  std::vector<bool> reached;  // of the module's places
};

struct ProofSetting {
  const machine::Program& program;
  const Greeting& backend;
  exact::Decider& decider;
  // It is told the work of each shape that is done, from any thread.
  std::function<void(std::uint64_t work)> on_progress;
};

SubjectResult prove_subject(const ProofSetting& setting, const ProofSubject& subject);

}  // namespace assay
