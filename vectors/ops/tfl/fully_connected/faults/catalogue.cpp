#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/faults/sums.h"

namespace assay::tfl::fully_connected {

using namespace int8;

Faults faults() {
  Catalogue own = sum_faults("fc");
  own.follows("f64-ratios", "the scales are multiplied in float64, even where w has one",
              "f64-ratios");
  own.misreads("drops-dims", "keep_num_dims is ignored", with_attribute("keep_num_dims", false));
  return std::move(own).done();
}

}  // namespace assay::tfl::fully_connected
