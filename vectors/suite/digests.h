#pragma once

#include <optional>
#include <string_view>

#include "reference/core/expectation.h"

namespace assay {

// From digests.txt, which is built into the program. The reference takes minutes to remake them.
std::optional<Digest> checked_in_digest(std::string_view id);

}  // namespace assay
