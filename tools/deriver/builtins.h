#pragma once

#include <string>

#include "reference/core/op.h"

namespace assay::derive {

// What each op says of TFLite's schema, as JSON lines, for the test that checks it.
std::string builtin_lines(OpCatalog ops);

}  // namespace assay::derive
