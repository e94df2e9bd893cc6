// Puts the failures of a pass down to their causes. A function has no factors to vary, so each is
// shrunk, and those that end with the same ops have one cause.
#pragma once

#include "conformance/diagnose/inquiry.h"

namespace assay {

bool are_failed_refinements(const std::vector<Ledger::Entry>& entries);

Explanation explain_functions(Retester& retester, const std::vector<KnownFailure>& known,
                              const std::vector<Ledger::Entry>& entries);

}  // namespace assay
