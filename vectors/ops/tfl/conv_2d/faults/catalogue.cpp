#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/faults/sums.h"

namespace assay::tfl::conv_2d {

using namespace int8;

Faults faults() {
  Catalogue own = convolution_faults("conv");
  own.misreads("first-group", "every group reads the first one's channels", [](Case& test) {
    Tensor& x = *test.inputs[0];
    x = window(window(x, 3, 0, test.inputs[1]->shape()[3]), 3, 0, x.shape()[3]);
  });
  return std::move(own).done();
}

}  // namespace assay::tfl::conv_2d
