// Where real runtimes go wrong in MUL.
#include "reference/core/concatenate.h"
#include "reference/patterns/broadcast.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/derived/derived.h"
#include "vectors/runtimes/binaries.h"
#include "vectors/runtimes/tflm.h"

namespace assay::tfl::mul {
using namespace int8;
namespace {

// Saturated to 16 bits, and then the zero point is added with wrap-around.
bool wraps_in_16_bits(const Case& valid, std::size_t lane, Bits got) {
  const Index index = index_of(lane, result_shape(valid));
  const auto operand = [&](std::size_t i) {
    return valid.inputs[i]->integer(broadcast_lane(index, valid.inputs[i]->shape())) -
           input_of(valid, i).zero_point;
  };
  const OutputStage stage(valid);
  const std::int64_t narrow =
      clamp<std::int64_t>(requantizers(valid)[0].steps(operand(0) * operand(1)).result, INT16_MIN,
                          INT16_MAX) +
      stage.zero_point;
  return !std::in_range<std::int16_t>(narrow) &&
         valid.inputs[0]->type().integer(got) == stage.activate(static_cast<std::int16_t>(narrow));
}

bool product_wraps_to(const Case& valid, std::size_t lane, Bits got) {
  const Index index = index_of(lane, result_shape(valid));
  std::int64_t product = 1;
  for (std::size_t i = 0; i < 2; ++i)
    product *= valid.inputs[i]->integer(broadcast_lane(index, valid.inputs[i]->shape())) -
               input_of(valid, i).zero_point;
  return wraps_to(
      {product, input_of(valid, 0).scale, input_of(valid, 1).scale, /*may_narrow=*/true},
      OutputStage(valid), output_of(valid).scale, got);
}

std::vector<Predicate> departures() {
  const std::vector<Predicate> own{
      {"int16-wrap",
       "a rescaled product saturates to 16 bits, and wraps as the zero point is added", "mismatch",
       [](const Case& valid) {
         return valid.inputs[0]->type().width() == 8 && output_of(valid).zero_point != 0;
       },
       wraps_in_16_bits},
      meeting_bounds(),
      int32_wrap(needs_more_than_32_bits, product_wraps_to)};
  return concatenate(own, runtimes::binary_departures(runtimes::tflm::deep_sub_or_mul));
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.predicates = departures();
  return own;
}

}  // namespace assay::tfl::mul
