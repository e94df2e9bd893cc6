#include <utility>

#include "vectors/cases/int8/faults/binaries.h"
#include "vectors/ops/tfl/add/rescalings.h"

namespace assay::tfl::add {

using namespace int8;

Faults faults() {
  Catalogue own = binary_faults("add", rescalings, /*shifts_left=*/false);
  own.follows("f32-ratios", "the scales are divided in float32", "f32-ratios");
  own.follows("one-shift", "both operands get short multipliers that share one shift", "one-shift");
  return std::move(own).done();
}

}  // namespace assay::tfl::add
