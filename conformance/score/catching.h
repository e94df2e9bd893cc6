#pragma once

#include "reports/record/verdict.h"
#include "vectors/faults/fault.h"

namespace assay {

// Whether a run of this case on the backend fault:NAME would fail. It needs no process. Without
// fences, as on some microcontrollers, a read outside a buffer goes unseen.
bool catches(const Golden& golden, const Fault& fault, bool has_fences, Gate gate = {});

// Under a budget: a case whose answer gates, or an empty one, on which kernels tend to crash.
bool is_worth_its_bytes(const Golden& golden, Gate gate);

}  // namespace assay
