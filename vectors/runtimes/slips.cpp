#include "vectors/runtimes/slips.h"

#include <algorithm>
#include <cmath>

#include "reference/frame/rules.h"
#include "reference/interpreter/interpreter.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/weighted_sum.h"
#include "reference/profiles/departure.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/runtimes/binaries.h"
#include "vectors/runtimes/onert.h"
#include "vectors/runtimes/rewriting.h"
#include "vectors/runtimes/xnnpack.h"

namespace assay::runtimes {
using namespace frame;
namespace {

bool is_quantized(const Case& valid) { return valid.data()->quantization.has_value(); }
bool has_i16_levels(const Case& valid) {
  return is_quantized(valid) && valid.data()->type() == kI16;
}
bool has_an_offset(const Case& valid) {
  return is_quantized(valid) && input_of(valid).zero_point != 0;
}

bool wrapped(const Case& valid, const Computed& got) { return answers_on_x86(valid, got); }

bool has_an_empty_tensor(const Case& valid) {
  for (std::size_t output = 0; output < valid.output_count(); ++output) {
    if (layout_of(valid, output)->lanes() == 0) return true;
  }
  return std::ranges::any_of(valid.inputs, [](const auto& x) { return x && x->size() == 0; });
}

// Division.

bool divides_least_by_minus_one(const Case& valid) {
  const Tensor& a = *valid.inputs[0];
  const Tensor& b = *valid.inputs[1];
  bool does = false;
  if (a.type().is_float() || a.quantization) return does;
  for_each_index(broadcast_shape(a.shape(), b.shape()).value(), [&](std::size_t, const Index& at) {
    does |= a.integer(broadcast_lane(at, a.shape())) == a.type().min() &&
            b.integer(broadcast_lane(at, b.shape())) == -1;
  });
  return does;
}

bool saturated_quotient(const Case& valid, std::size_t lane, Bits got) {
  const Tensor& a = *valid.inputs[0];
  const Index at = index_of(lane, result_shape(valid));
  return a.integer(broadcast_lane(at, a.shape())) == a.type().min() &&
         a.type().integer(got) == a.type().max();
}

bool far_quotient(const Case& valid, const Computed& got) {
  const double ratio =
      input_of(valid).scale / (double{input_of(valid, 1).scale} * output_of(valid).scale);
  return answers_on_x86(valid, got, [&](Program& program) {
    if (encode_multiplier(ratio).exponent > 30)
      set_ratio(program, "output_multiplier", "output_shift", ratio);
    change_step(program, "rescaled", [&](Word) {
      const NodeId bounded = program.behind(word_named(program, "total shift").id_in(program));
      const Word product =
          word_named(program, "quotient") * word_named(program, "output_multiplier");
      return called(
          "", "shift",
          rounding_shift(shift_half_up(product, 31), -Word::at(program, program[bounded].of[0])));
    });
  });
}

bool far_root(const Case& valid, const Computed& got) {
  const double ratio = 1.0F / (std::sqrt(input_of(valid).scale) * output_of(valid).scale);
  return answers_on_x86(
      valid, got, [&](Program& program) { set_ratio(program, "multiplier", "shift", ratio, -20); });
}

// Comparisons.

float greater_scale(const Case& valid) {
  return std::max(input_of(valid, 0).scale, input_of(valid, 1).scale);
}

bool has_small_scales(const Case& valid) {
  return is_quantized(valid) && greater_scale(valid) < 0x1p-8F;
}
bool has_a_large_scale(const Case& valid) {
  return is_quantized(valid) && greater_scale(valid) >= 1;
}

bool compares_at_scales(const Case& valid, const Computed& got, float of_a, float of_b) {
  return answers_on_x86(valid, got, [&](Program& program) {
    set_ratio(program, "input1_multiplier", "input1_shift", of_a);
    set_ratio(program, "input2_multiplier", "input2_shift", of_b);
  });
}

bool at_its_own_scales(const Case& valid, const Computed& got) {
  return compares_at_scales(valid, got, input_of(valid, 0).scale, input_of(valid, 1).scale);
}

bool as_zeros(const Case& valid, const Computed& got) {
  return compares_at_scales(valid, got, 0, 0);
}

// Scales and zero points that are left out.

bool negated_level(const Case& valid, std::size_t lane, Bits got) {
  const Tensor& x = *valid.data();
  return x.type().integer(got) == x.type().integer(-x.integer(lane));
}

bool clamped_level(const Case& valid, std::size_t lane, Bits got) {
  const Tensor& x = *valid.data();
  const auto [scale, zero_point] = input_of(valid);
  const std::int64_t steps = 6 / scale < 0x1p31F ? round_half_away(6 / scale) : INT32_MIN;
  const std::int64_t six = std::clamp<std::int64_t>(static_cast<std::int32_t>(steps + zero_point),
                                                    x.type().min(), x.type().max());
  const std::int64_t level = x.integer(lane);
  return x.type().integer(got) == (level > six ? six : std::max<std::int64_t>(level, zero_point));
}

bool with_an_extra_offset(const Case& valid, const Computed& got) {
  return answers_on_x86(valid, got, [&](Program& program) {
    change_step(program, "sum", [&](Word sum) { return sum - input_of(valid).zero_point; });
  });
}

bool with_a_short_offset(const Case& valid, const Computed& got) {
  return answers_on_x86(valid, got, [](Program& program) {
    change_step(program, "unclamped", [](Word level) { return wrap(level, kI16); });
  });
}

// Memory that is misread.

bool with_any_padding(const Case& valid, const Computed& got) {
  const Computation inside(
      valid, 0, {.rule = [](Lane& l) { return l.has_element_of(op_of(l.test).inputs[0]); }});
  const Tensor is_inside = inside.result(inside.program());
  return answers_on_x86(valid, got, nullptr,
                        [&](std::size_t lane) { return is_inside.bits(lane) != 0; });
}

// The same bytes, taken for elements of twice the width. The second half lies past their end.
void misread(Tensor& x, ElementType type) {
  Tensor wide(type, x.shape(), x.quantization);
  const int width = x.type().width();
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    wide.set_bits(lane / 2, wide.bits(lane / 2) | x.bits(lane) << lane % 2 * width);
  x = std::move(wide);
}

bool has_a_narrow_bias(const Case& valid) {
  return has_i16_levels(valid) && valid.has(kBias) && valid[kBias].type() == kI32;
}

bool with_a_wide_bias(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  misread(*mistaken.inputs[kBias.position], kI64);
  if (names_its_bias_type(valid))
    mistaken.attributes.set("quantized_bias_type", std::string("INT64"));
  const std::size_t channels = valid[kBias].size();
  return answers_on_x86(mistaken, got, nullptr,
                        [&](std::size_t lane) { return lane % channels < channels / 2; });
}

bool has_packed_weights(const Case& valid) {
  return has_i16_levels(valid) && valid[kWeights].type() == kI4;
}

bool with_unpacked_weights(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  misread(*mistaken.inputs[kWeights.position], kI8);
  const Layer layer = int8::layer_of(valid);
  const auto is_stray = [bytes = (valid[kWeights].size() + 1) / 2](const Term& term) {
    return std::cmp_greater_equal(term.w, bytes);
  };
  return answers_on_x86(mistaken, got, nullptr, [&](std::size_t lane) {
    return std::ranges::none_of(terms_of(layer, lane), is_stray);
  });
}

bool has_a_narrow_state(const Case& valid) { return valid.inputs.back()->type() == kI8; }

bool with_any_elements(const Case& valid, const Computed& got) {
  return answers_on_x86(valid, got, nullptr, [](std::size_t) { return false; });
}

// Inputs that a runtime does not expect.

bool has_batch_dims(const Case& valid) {
  return valid.attributes.get<std::int64_t>("batch_dims") != 0;
}
bool has_wide_extents(const Case& valid) { return valid.inputs[1]->type() == kI64; }
bool has_variable_axes(const Case& valid) { return !valid.inputs[1]->constant; }

bool may_overflow(const Op& op) {
  return std::ranges::count(op.features, "overflow", &Feature::name) > 0;
}

bool compares_numbers(const Op& op) {
  return op.forms[0].slots[0].is_quantized() && op.forms[0].slots.back().type == kI1;
}

bool is_any(const Op& /*op*/) { return true; }

Predicate naming(std::string_view name, std::string_view meaning, bool (*holds)(const Case&),
                 AnswerPrediction gives) {
  return {name, meaning, "mismatch", holds, nullptr, gives};
}

}  // namespace

std::vector<Predicate> slips_in(const OpDescriptor& op) {
  static const std::vector<std::pair<Ops, Predicate>> slips{
      {is_any, {"empty-tensor", "an input or an output is empty", "", has_an_empty_tensor}},
      {may_overflow,
       naming("int32-wrap", "what is rescaled wraps in 32 bits", needs_more_than_32_bits, wrapped)},
      {{"tfl.conv_2d", "tfl.depthwise_conv_2d", "tfl.fully_connected", "tfl.transpose_conv",
        "tfl.batch_matmul"},
       naming("wide-wrap", "a sum over i16 is shifted or narrowed out of range", has_i16_levels,
              wrapped)},
      {{"tfl.div", "tfl.floor_div", "tfl.floor_mod"},
       {"least-by-minus-one", "the least integer is divided by -1", "crash",
        divides_least_by_minus_one}},
      {{"tfl.floor_div"},
       {"saturated-quotient", "the least integer over -1 saturates", "mismatch",
        divides_least_by_minus_one, saturated_quotient}},
      {{"tfl.div"},
       naming("far-quotient", "a right shift that is not from 0 to 31 is taken modulo 32",
              is_quantized, far_quotient)},
      {{"tfl.rsqrt"},
       naming("far-root", "a shift by 32 or more is taken modulo 32", is_i8, far_root)},
      {compares_numbers, naming("coarse-steps", "operands are rounded to steps of 1/256",
                                has_small_scales, at_its_own_scales)},
      {compares_numbers,
       predicting("large-scale", "a scale is 1 or more", has_a_large_scale, at_its_own_scales)},

      {compares_numbers,
       predicting("no-multipliers", "the operands are i16", has_i16_levels, as_zeros)},
      {{"tfl.neg"},
       {"raw-levels", "levels are negated without their scale", "mismatch", is_quantized,
        negated_level}},
      {{"tfl.relu6"},
       {"input-scale", "the output is left at the input's scale", "mismatch", is_quantized,
        clamped_level}},
      {{"tfl.add_n", "tfl.cumsum"},
       naming("extra-offset", "the sum starts at minus the input's zero point", has_an_offset,
              with_an_extra_offset)},
      {{"tfl.svdf"},
       predicting("narrow-state", "the state is i8", has_a_narrow_state, with_any_elements)},
      {{"tfl.transpose"},
       predicting(
           "scalar-transpose", "x is a scalar",
           [](const Case& test) { return test.data()->rank() == 0; }, with_any_elements)},
      {{"tfl.softmax"}, xnnpack::flushed_exponential()},
      {{"tfl.arg_max", "tfl.arg_min"},
       naming("unsigned-levels", "an i8 is compared as a ui8", is_i8, onert::unsigned_position)},
      {{"tfl.gather"},
       naming("no-batches", "batch_dims is dropped", has_batch_dims,
              onert::gather_without_batches)},
      {{"tfl.broadcast_to"},
       predicting("wide-extents", "the extents are i64", has_wide_extents,
                  onert::broadcast_to_halves)},
      {{"tfl.sum", "tfl.reduce_max"},
       {"variable-axes", "the axes are not constant", "", has_variable_axes}},

      {{"tfl.hard_swish"},
       naming("short-offset", "the zero point is added in 16 bits", is_quantized,
              with_a_short_offset)},
      {{"tfl.space_to_batch_nd"},
       predicting(
           "unset-padding", "any case", [](const Case&) { return true; }, with_any_padding)},
      {{"tfl.depthwise_conv_2d", "tfl.transpose_conv"},
       predicting("narrow-bias", "x is i16, and the bias i32", has_a_narrow_bias,
                  with_a_wide_bias)},
      {{"tfl.depthwise_conv_2d"},
       predicting("packed-weights", "x is i16, and the weights are i4", has_packed_weights,
                  with_unpacked_weights)},
  };
  std::vector<Predicate> own;
  if (builtin_of(op) && op.is_elementwise && op.declared->inputs.size() == 2)
    own = empty_departures();
  for (const auto& [ops, predicate] : slips) {
    if (builtin_of(op) && ops.include(*op.declared)) own.push_back(predicate);
  }
  return own;
}

}  // namespace assay::runtimes
