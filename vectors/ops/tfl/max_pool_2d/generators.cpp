// Where real runtimes go wrong in this pool.
#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/window_departures.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::max_pool_2d {
using namespace int8;

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.predicates = concatenate(max_pool_departures(), own.predicates);
  return own;
}

}  // namespace assay::tfl::max_pool_2d
