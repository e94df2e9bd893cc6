#pragma once

#include <string>

#include "reference/core/op.h"

namespace assay::derive {

// The op's page, with fresh tables between its markers. A table that has no marker yet gets a
// section at the end, so an empty page becomes a whole one. Throws Error on a marker that is wrong.
std::string refreshed_page(const OpDescriptor& op, std::string page);

}  // namespace assay::derive
