#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/pools.h"
#include "vectors/cases/int8/window_departures.h"

namespace assay::tfl::average_pool_2d {

using namespace int8;

OpGenerators generators() {
  return pool_generators(descriptor(), 1, arbitrary_of<descriptor>, average_pool_departures());
}

Traits traits() { return pool_traits(); }

}  // namespace assay::tfl::average_pool_2d
