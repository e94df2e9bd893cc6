// The factors of an op that arranges itself. Its data is seen as [batch, height, width, channels].
#include "reference/core/concatenate.h"
#include "reference/frame/op.h"
#include "reference/interpreter/interpreter.h"
#include "reference/patterns/gather.h"
#include "vectors/cases/edits.h"
#include "vectors/derived/factors/shared.h"
#include "vectors/derived/gather.h"

namespace assay::derived {
using namespace frame;
namespace {

Shape data_shape(const Case& c) { return c.data()->shape(); }

Case built_gather(Draw& draw, const FactorValues& values) {
  Tensor data = drawn_data(draw, image_in(values));
  if (data.quantization)
    data.quantization->zero_points[0] = zero_point_in(draw.type, values.get("input_zero_point", 0));
  // A border on every axis would multiply a large input many times over.
  const std::size_t most_lanes = 2 * data.size() + 20'000;
  while (true) {
    Case test = moving(draw, data, most_lanes).value();
    if (layout_of(test)->lanes() <= 2 * most_lanes) return test;
  }
}

// The op's other operands stay as they are, so the rank does too.
Case varied_gather(const Case& valid, const FactorValues& values) {
  Case test = valid;
  const Shape old = as_image(data_shape(valid));
  const Shape wanted = image_in(values);
  const std::size_t last = test.op->is_variadic ? test.inputs.size() - 1 : test.op->data;
  for (std::size_t i = test.op->data; i <= last; ++i) {
    Tensor& x = *test.inputs[i];
    Shape shape = x.shape();
    for (std::size_t back = 1; back <= std::min<std::size_t>(shape.size(), 4); ++back) {
      const std::size_t axis = shape.size() - back;
      const bool is_own = i != test.op->data && !stacks(valid) && joined_axis(valid) == axis;
      if (!is_own && wanted[4 - back] != old[4 - back]) shape[axis] = wanted[4 - back];
    }
    x = tiled(x, shape);
  }
  // An output that has a zero point of its own keeps it.
  for (Quantization* one : quantizations_of(test)) {
    if (*one == valid.data()->quantization)
      one->zero_points[0] = static_cast<std::int32_t>(values.get("input_zero_point", 0));
  }
  forget_output_shapes(test);
  mend(test);
  return test;
}

}  // namespace

Factors gather_factors(const OpDescriptor& op) {
  const std::optional<ElementType> type = op.declared->forms[0].slots[op.data].type;
  std::vector<Factor> of_scales{input_zero_point()};
  if (type == kI1) of_scales.clear();
  return {.all = concatenate(image_factors<data_shape>(), of_scales,
                             std::vector{input_elements(), output_elements()}),
          .real_layers = large_images(),
          .type = type.value_or(kI8),
          .typed_input = op.data,
          .cases = 450,
          .usual_work = 3000,
          .work = image_work,
          .build = built_gather,
          .vary = varied_gather,
          .tell_the_whole_shape = false};
}

}  // namespace assay::derived
