#pragma once

#include "reference/core/op.h"

namespace assay::tfl::strided_slice {

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace);
std::string describe_lane(const Case& valid, std::size_t lane);

}  // namespace assay::tfl::strided_slice
