#pragma once

#include <string>
#include <vector>

#include "conformance/runner/capabilities.h"
#include "conformance/runner/placement.h"

namespace assay {

// Of the expectation, only the outputs' types, shapes and scales go to the backend.
std::string encode_request(const Golden& golden, const Admission& admission,
                           const std::vector<Placement>& runs);

}  // namespace assay
