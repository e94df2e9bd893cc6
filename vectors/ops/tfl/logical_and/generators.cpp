// Where a real runtime's LOGICAL_AND goes wrong.
#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"
#include "vectors/runtimes/binaries.h"

namespace assay::tfl::logical_and {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.predicates = runtimes::empty_departures();
  return own;
}

}  // namespace assay::tfl::logical_and
