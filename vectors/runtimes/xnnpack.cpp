#include "vectors/runtimes/xnnpack.h"

#include "vectors/cases/int8_steps.h"

namespace assay::runtimes::xnnpack {

// The padding is halved as an unsigned number. Every tap then falls into it, and the bias is left.
bool negatively_padded(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  Tensor& x = *mistaken.inputs[0];
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, int8::input_of(valid).zero_point);
  return answers_instead(mistaken, "xnnpack+float-rescale", got);
}

}  // namespace assay::runtimes::xnnpack
