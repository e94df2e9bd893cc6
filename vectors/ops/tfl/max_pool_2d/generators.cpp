#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/pools.h"
#include "vectors/cases/int8/window_departures.h"

namespace assay::tfl::max_pool_2d {

using namespace int8;

OpGenerators generators() {
  return pool_generators(descriptor(), 17, arbitrary_of<descriptor>, max_pool_departures());
}

Traits traits() { return pool_traits(); }

}  // namespace assay::tfl::max_pool_2d
