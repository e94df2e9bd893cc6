// Puts what a kernel did to memory into words.
#pragma once

#include <optional>

#include "conformance/link/admission.h"
#include "conformance/link/placement.h"
#include "conformance/link/reply.h"
#include "reports/record/verdict.h"

namespace assay {

Failure describe_memory_fault(const Case& test, const Admission& admission,
                              const MemoryFault& fault, const Placement& run);

// Adds to the cause that the run was in place, if it was.
void mention_placement(Failure& failure, const Case& test, const Placement& run);

// For a backend that calls the case too large: a failure if that is no excuse.
std::optional<Failure> doubt_too_large(const Golden& golden, const Greeting& backend,
                                       bool can_be_cut);

// Whether a wrong lane still holds the fill, by neglect or by chance.
bool may_be_unwritten(const Golden& golden, const Computed& computed, const Placement& run);

// From the reply to a probe: the lanes that hold the fill under both of its fills.
std::optional<Failure> find_unwritten(const Golden& golden, const Reply& reply,
                                      const std::vector<Placement>& probe);

}  // namespace assay
