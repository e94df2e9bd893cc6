// What every kind of report says of the proofs of a kernel.
#pragma once

#include "reports/record/report.h"

namespace assay {

// Each is empty for a report without proofs.
Words proof_table(const Report& report);
// What "proved" stands for.
Words proof_claim(const Report& report);

// The first line says what was found, and the others give its shape and its replay.
Words lines_of(const ProofFinding& finding);

// One slip in a helper shows in many functions and on many lines, and the terminal says it once.
struct FindingBlock {
  bool refutes;
  std::string title;
  Words lines;
};
std::vector<FindingBlock> finding_blocks(const Report& report);

// "3 proved at 120 shapes, 1 refuted"
std::string proof_summary(const Report& report);

}  // namespace assay
