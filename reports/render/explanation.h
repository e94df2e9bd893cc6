#pragma once

#include <string>

#include "vectors/format/case_json.h"

namespace assay {

// The case, its prepared parameters, and every step to the lane that it points at. Throws Error
// if there is no such output or lane.
std::string explanation(const StoredCase& stored, const Profile& profile,
                        bool lists_in_full = false);

// Another way of computing, and its steps to the same lane.
struct Rival {
  std::string description;
  Trace trace;
  std::optional<ExpectedOutputs> outputs;
};

// The steps at which it differs from the reference, from the first on.
std::string parting(const Case& test, const Profile& profile, const Rival& rival);

}  // namespace assay
