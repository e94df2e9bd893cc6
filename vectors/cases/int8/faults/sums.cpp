#include "vectors/cases/int8/faults/sums.h"

#include <algorithm>

#include "vectors/cases/int8/faults/windows.h"
#include "vectors/cases/int8/sum_recipe.h"
#include "vectors/cases/int8_steps.h"

namespace assay::int8 {

namespace {

using Accumulate = std::int64_t (*)(const Integers& products);

// Where the bias joins a sum that is made in another way.
Fault::Run summing_with(Accumulate accumulate) {
  return [accumulate](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    if (needs_more_than_32_bits(valid)) return std::nullopt;
    const Layer layer = layer_of(valid);
    const std::vector<Requantizer> channels = requantizers(valid);
    const OutputStage stage(valid);
    return with_lanes(valid, trace, [&](std::size_t lane) {
      Integers products;
      for (const Term& term : terms_of(layer, lane))
        products.push_back(weight_of(valid, term) *
                           (valid.inputs[0]->integer(term.x) - input_of(valid).zero_point));
      const Requantizer& own = channels[lane % channels.size()];
      const std::int64_t sum =
          accumulate(products) +
          (valid.input(2) ? valid.input(2)->integer(lane % channels.size()) : 0);
      if (trace_of(trace, lane)) trace->note("A", sum, "");
      const std::int64_t wrapped =
          static_cast<std::int32_t>(sum << own.left_shift()) >> own.left_shift();
      return stage.finish(own.steps(wrapped).result);
    });
  };
}

std::int64_t in_saturated_pairs(const Integers& products) {
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < products.size(); i += 2)
    sum += clamp<std::int64_t>(products[i] + (i + 1 < products.size() ? products[i + 1] : 0),
                               INT16_MIN, INT16_MAX);
  return sum;
}

std::int64_t in_float32(const Integers& products) {
  float sum = 0;
  for (const std::int64_t product : products) sum += static_cast<float>(product);
  return round_half_away(sum);
}

void change_lanes(Tensor& x, std::int64_t (*change)(std::int64_t lane)) {
  for (std::size_t lane = 0; lane < x.size(); ++lane) x.set_integer(lane, change(x.integer(lane)));
}

}  // namespace

Catalogue sum_faults(std::string_view prefix) {
  Catalogue own(prefix);
  own.add_rescaling_faults(/*shifts_left=*/true);
  own.add_activation_faults();
  own.add_loop_faults();
  own.follows("f32-ratios", "the ratio is derived in float32", "f32-ratios");
  own.follows("f32-product", "the scales are multiplied in float32, however many w has",
              "f32-product");
  own.follows("float-rescale", "the sum is rescaled in float32", "float-rescale");
  own.add("saturated-pairs", "two products are added in 16 bits, with saturation",
          summing_with(in_saturated_pairs));
  own.add("float-sum", "the products are added in float32", summing_with(in_float32));
  own.misreads("no-input-offset", "x's zero point is ignored",
               [](Case& test) { clear_zero_point(test, 0); });
  own.misreads("first-scale", "the first channel's scale serves all",
               [](Case& test) { set_weight_scales(test, {weight_scale(test, 0)}); });
  own.misreads("symmetric-weights", "a weight of -128 counts as -127", [](Case& test) {
    change_lanes(*test.inputs[1],
                 [](std::int64_t lane) { return std::max<std::int64_t>(lane, -127); });
  });
  own.misreads("short-bias", "the bias is read as 16 bits", [](Case& test) {
    if (test.input(2))
      change_lanes(*test.inputs[2], [](std::int64_t lane) -> std::int64_t {
        return static_cast<std::int16_t>(lane);
      });
  });
  own.add("needs-bias", "an absent bias is read", [](const Case& valid, Trace* /*trace*/) {
    return valid.input(2) ? std::nullopt
                          : std::optional(FaultEffect::suffers(Misbehaviour::crashes));
  });
  return own;
}

Catalogue convolution_faults(std::string_view prefix) {
  Catalogue own = sum_faults(prefix);
  add_window_faults(own, window_of);
  own.misreads("zero-padding", "x is padded with 0, not with its zero point",
               [](Case& test) { pad_with(test, window_of(test), 0); });
  own.misreads("no-dilation", "the dilation of the columns is ignored",
               with_attribute("dilation_w", std::int64_t{1}));
  return own;
}

}  // namespace assay::int8
