#pragma once

#include <string>
#include <vector>

#include "conformance/link/admission.h"
#include "conformance/link/placement.h"

namespace assay {

// Of the expectation, only the outputs' types, shapes and scales go to the backend.
std::string encode_request(const Golden& golden, const Admission& admission,
                           const std::vector<Placement>& runs);

// For a backend that counts through the sweep itself, `row` lanes at a time.
std::string encode_sweep(const Case& swept, std::uint64_t row, const Admission& admission,
                         const Placement& run);

// For a case that is compiled into a program, with its inputs beside it.
std::string encode_without_data(const Golden& golden, const Prepared& prepared);

// A little more than the kit takes of its arena for a case with that many lanes of result, each as
// wide as the first input's.
std::size_t memory_needed(const Case& test, std::size_t output_lanes);
// The same for a case with its result, which may be wider, and with scales for each channel.
std::size_t memory_needed(const Golden& golden);

}  // namespace assay
