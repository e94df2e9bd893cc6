#include <utility>

#include "vectors/cases/int8/faults/binaries.h"

namespace assay::tfl::add {

using namespace int8;

Faults faults() {
  Catalogue own = binary_faults("add", /*shifts_left=*/false, "sum");
  own.follows("f32-ratios", "the scales are divided in float32", "f32-ratios");
  own.follows("one-shift", "both operands get short multipliers that share one shift", "one-shift");
  return std::move(own).done_for_i8();
}

}  // namespace assay::tfl::add
