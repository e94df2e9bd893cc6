#pragma once

#include "fuzz/faults/fault.h"

namespace assay {

// Whether a run of this case on the backend fault:NAME would fail. It needs no process.
bool catches(const Golden& golden, const Fault& fault);

}  // namespace assay
