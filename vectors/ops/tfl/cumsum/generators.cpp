// The derived families seldom put the sum along their longest axis.
#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/gather.h"

namespace assay::tfl::cumsum {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  const auto long_row = [](Draw& draw) {
    const Shape shape{draw.random.between(258, 400)};
    return derived::moving(draw, derived::drawn_data(draw, shape), kSmallCase).value();
  };
  own.families.push_back(
      {"long-rows", "a count of terms in 8 bits", long_row, for_each_type({kI8, kF32}, 4, 0)});
  return own;
}

}  // namespace assay::tfl::cumsum
