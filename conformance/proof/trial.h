// Tests the compiled kernel after its proofs. They are about some shapes and about the source, so
// without this a kernel could be called proved that `assay run` fails.
#pragma once

#include "conformance/runner/case_runner.h"
#include "reports/record/kernel_proof.h"
#include "vectors/format/case_source.h"

namespace assay {

// Adds a finding to each proof that is not refuted, if its function fails a case or could not be
// given them all. Returns the first case that each fails.
std::vector<Verdict> test_the_unrefuted(
    std::vector<KernelProof>& proofs, CaseSource& cases, const BackendSetup& setup, int jobs,
    const std::function<void(std::uint64_t tested)>& on_progress);

}  // namespace assay
