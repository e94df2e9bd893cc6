#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/faults/sums.h"

namespace assay::tfl::depthwise_conv_2d {

using namespace int8;

Faults faults() {
  Catalogue own = convolution_faults("depthwise");
  own.misreads("channel-modulo", "output channel c reads channel c mod C, not c / M",
               [](Case& test) {
                 test.inputs[0] = window(*test.inputs[0], 3, 0, test.inputs[1]->shape()[3]);
                 test.attributes.set("depth_multiplier", std::int64_t{1});
               });
  return std::move(own).done();
}

}  // namespace assay::tfl::depthwise_conv_2d
