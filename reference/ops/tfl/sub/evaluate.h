#pragma once

#include "reference/core/op.h"

namespace assay::tfl::sub {

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace);
std::string describe_lane(const Case& valid, std::size_t lane);
Shape result_shape(const Case& valid);

}  // namespace assay::tfl::sub
