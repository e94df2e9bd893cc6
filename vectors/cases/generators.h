#pragma once

#include <span>

#include "vectors/cases/op_generators.h"

namespace assay {

// In the order of all_ops().
std::span<const OpGenerators> all_generators();
const OpGenerators& generators_of(const OpDescriptor& op);

}  // namespace assay
