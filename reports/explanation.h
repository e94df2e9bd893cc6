#pragma once

#include <string>

#include "vectors/format/case_json.h"

namespace assay {

// The case, its prepared parameters, and every step to the lane that it points at. Throws Error
// if there is no such lane.
std::string explanation(const StoredCase& stored, const Profile& profile);

}  // namespace assay
