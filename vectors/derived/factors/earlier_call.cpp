#include "vectors/derived/factors/earlier_call.h"

#include "reference/frame/activation.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/factors/variants.h"

namespace assay::derived {
namespace {

// The new elements come from the tensor itself, so that they keep their range.
void shuffle_from(Random& random, Tensor& x, std::size_t first) {
  const Tensor before = x;
  for (std::size_t lane = first; lane < x.size(); ++lane)
    x.set_bits(lane, before.bits(random.below(x.size())));
}

void change_elements(Random& random, Case& test, Change change) {
  const std::size_t constant = change == new_bias ? 2 : 1;
  const std::size_t wanted = change == new_input ? test.op->data : constant;
  std::optional<Tensor>& x = test.inputs[std::min(wanted, test.inputs.size() - 1)];
  // A hash of the weights may read only some of them.
  if (x) shuffle_from(random, *x, change == last_weights ? x->size() - (x->size() + 7) / 8 : 0);
}

void change_scale_or_zero_point(Case& test, Change change) {
  const Level level = test.op->level(test);
  std::optional<Quantization>& own = change == output_zero && !test.outputs.empty()
                                         ? test.outputs[0].quantization
                                         : test.inputs[test.op->data]->quantization;
  if (!own) return;
  if (change == input_zero || change == output_zero) {
    own->zero_points[0] += own->zero_points[0] > 19 ? -19 : 19;
  } else {
    own->scales[0] *= change == any_scale ? 0.625F : 0.5F;
  }
  // An op may want the same scale and zero point on its output.
  if (!test.op->has_answer(test) || test.op->level(test) > level) test.outputs.clear();
}

}  // namespace

Case earlier_call(Random& random, const Case& valid, Change change, const FactorValues& values) {
  Case test = valid;
  switch (change) {
    case new_input:
    case new_weights:
    case new_bias:
    case last_weights: change_elements(random, test, change); break;
    case input_zero:
    case output_zero:
    case any_scale:
    case doubled_scale: change_scale_or_zero_point(test, change); break;
    case new_activation:
      if (frame::has_activation(test)) {
        int8::set_activation(test, values.get("activation") == 0 ? "RELU6" : "NONE");
        break;
      }
      [[fallthrough]];
    default: test = with_new_data(random, valid, values).value_or(valid);
  }
  // An input such as a padding decides the shape of the output, which must stay.
  if (!test.op->has_answer(test) || frame::result_shape(test) != frame::result_shape(valid))
    test = valid;
  test.id = "earlier";
  return test;
}

}  // namespace assay::derived
