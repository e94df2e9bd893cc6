#pragma once

#include <vector>

#include "vectors/cases/op_generators.h"

namespace assay::runtimes {

// Where the reference kernels of LiteRT and TFLite Micro go wrong in a builtin. An op with
// generators of its own may have more.
std::vector<Predicate> slips_in(const OpDescriptor& op);

}  // namespace assay::runtimes
