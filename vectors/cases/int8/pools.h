// The generators and traits of the two pools.
#pragma once

#include "vectors/cases/op_generators.h"
#include "vectors/cases/traits.h"

namespace assay::int8 {

// `code` is the op's in a model file.
OpGenerators pool_generators(const OpDescriptor& op, int code, Case (*arbitrary)(Random& random),
                             std::vector<Predicate> departures);
Traits pool_traits();

}  // namespace assay::int8
