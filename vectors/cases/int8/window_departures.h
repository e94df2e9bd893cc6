// Where real runtimes go wrong in the convolutions and the pools.
#pragma once

#include <vector>

#include "vectors/cases/op_generators.h"

namespace assay::int8 {

std::vector<Predicate> conv_2d_departures();
std::vector<Predicate> depthwise_departures();
std::vector<Predicate> average_pool_departures();
std::vector<Predicate> max_pool_departures();

}  // namespace assay::int8
