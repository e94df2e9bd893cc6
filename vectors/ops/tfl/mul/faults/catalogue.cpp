#include <utility>

#include "vectors/cases/int8/faults/binaries.h"

namespace assay::tfl::mul {

using namespace int8;

Faults faults() {
  Catalogue own = binary_faults("mul", /*shifts_left=*/true, "A");
  own.follows("f64-ratios", "the ratio is derived in float64", "f64-ratios");
  own.follows("f32-product", "the scales are multiplied in float32, and divided in float64",
              "f32-product");
  own.follows("float-rescale", "the product is rescaled in float32", "float-rescale");
  return std::move(own).done_for_i8();
}

}  // namespace assay::tfl::mul
