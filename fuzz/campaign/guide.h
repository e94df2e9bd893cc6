// Finds cases that reach further into the user's own code. A second build of the kernel tells which
// blocks a case reached and which values it compared. The guide changes what a compared value seems
// to come from, and goes on from each case that makes one more comparison come out equal.
//
// It learns within a round and forgets after it, so a campaign still repeats for any number of
// jobs.
#pragma once

#include <vector>

#include "conformance/diagnose/retester.h"
#include "reference/random/random.h"

namespace assay {

// The further cases to judge. `starts` are the round's own.
std::vector<Golden> guided_cases(const std::vector<Golden>& starts, Retester& tracer, Gate gate,
                                 Random random);

}  // namespace assay
