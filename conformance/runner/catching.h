#pragma once

#include "fuzz/faults/fault.h"

namespace assay {

// Whether a run of this case on the backend fault:NAME would fail. It needs no process. Without
// fences, as on a microcontroller, a read outside a buffer goes unseen.
bool catches(const Golden& golden, const Fault& fault, bool has_fences = true);

}  // namespace assay
