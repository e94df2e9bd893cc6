// What the two pools share. Each supplies the rule for the lanes of one window.
#pragma once

#include <cstdint>
#include <string_view>

#include "reference/families/int8/operands.h"
#include "reference/families/int8/output_stage.h"
#include "reference/families/int8/window.h"

namespace assay::int8 {

Window pool_window(const Case& test);
Shape pool_shape(const Case& valid);

// Only the activation's bounds depend on it: a pool does not requantize.
inline QuantParams pool_output(const Case& test) { return output_of(test, input_of(test)); }

// The raw lanes of x that a lane of the result is made from.
Integers pooled_lanes(const Case& valid, std::size_t lane);

using PoolRule = std::int64_t (*)(const Integers& lanes, Trace* trace);
Expectation evaluate_pool(const Case& test, PoolRule rule, BoundTies ties, Trace* trace);

// All but `evaluate`.
OpDescriptor pool_descriptor(std::string_view name, std::string_view summary);

}  // namespace assay::int8
