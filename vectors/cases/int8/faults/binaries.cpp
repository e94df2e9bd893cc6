#include "vectors/cases/int8/faults/binaries.h"

#include <utility>

#include "reference/patterns/broadcast.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8_steps.h"

namespace assay::int8 {

Catalogue binary_faults(std::string_view prefix, bool shifts_left, std::string_view step) {
  Catalogue own(prefix);
  own.add_rescaling_faults(shifts_left, step);
  own.add_activation_faults();
  own.add_loop_faults();
  own.misreads("no-second-offset", "b's zero point is ignored",
               [](Case& test) { clear_zero_point(test, 1); });
  own.misreads("half-swapped",
               "where a is broadcast, the operands are swapped and their parameters are not",
               [](Case& test) {
                 if (test.inputs[0]->size() < test.inputs[1]->size())
                   std::swap(test.inputs[0]->quantization, test.inputs[1]->quantization);
               });
  own.misreads("cyclic-broadcast", "b is broadcast by going round its lanes", [](Case& test) {
    Tensor& b = *test.inputs[1];
    const Shape shape = result_shape(test);
    b = reshaped(window(as_one_row(b), 0, 0, static_cast<std::int64_t>(element_count(shape))),
                 shape);
  });
  return own;
}

}  // namespace assay::int8
