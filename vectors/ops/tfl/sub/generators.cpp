#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"
#include "vectors/ops/tfl/sub/departures.h"
#include "vectors/ops/tfl/sub/families.h"
#include "vectors/ops/tfl/sub/oversized_shifts.h"

namespace assay::tfl::sub {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor(), /*thinning=*/1);
  // Its rules bear on each type in their own way, so it has families of its own for them.
  std::erase_if(own.families, [](const Family& family) {
    return family.name == "bad-rules" || family.name == "undefined";
  });
  own.families = concatenate(own.families, sum_families(), domain_families(), margin_families());
  own.predicates = concatenate(departures(), oversized_shifts());
  return own;
}

}  // namespace assay::tfl::sub
