// Puts each counterexample to the compiled kernel. A wrong value that it does not show is no
// refutation.
#pragma once

#include "conformance/proof/subject_prover.h"
#include "conformance/runner/variant_runner.h"

namespace assay {

class Replayer {
 public:
  // The second is the same kernel with traps. It is built only if a finding needs it.
  Replayer(const BackendSetup& plain, std::function<BackendSetup()> trapping);

  struct Replay {
    ProofFinding finding;
    // Of the plain build, if that failed on an ordinary case.
    std::optional<Verdict> failed = {};
    // Otherwise the ordinary case, if there is one.
    std::optional<Verdict::Evidence> example = {};
  };
  Replay replay(const Suspicion& suspicion, const std::string& function);

 private:
  const BackendSetup& trapping();

  const BackendSetup& plain_;
  std::function<BackendSetup()> make_trapping_;
  std::optional<BackendSetup> trapping_;
};

}  // namespace assay
