#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"
#include "vectors/runtimes/sigmoids.h"

namespace assay::tfl::tanh {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.predicates = {runtimes::short_radius()};
  return own;
}

}  // namespace assay::tfl::tanh
