#include "vectors/ops/tfl/sub/departures.h"

#include "reference/core/concatenate.h"
#include "reference/interpreter/interpreter.h"
#include "reference/lane/evaluator.h"
#include "reference/patterns/broadcast.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/ops/tfl/sub/paths.h"
#include "vectors/runtimes/binaries.h"
#include "vectors/runtimes/onert.h"
#include "vectors/runtimes/tflm.h"

namespace assay::tfl::sub {
namespace {

bool broadcasts_nine_axes(const Case& valid) {
  return result_shape(valid).size() >= 9 && valid.inputs[0]->shape() != valid.inputs[1]->shape();
}

bool has_scaled_integers(const Case& valid) {
  return valid.inputs[0]->type() == kI32 &&
         (valid.inputs[0]->quantization || valid.inputs[1]->quantization ||
          (!valid.outputs.empty() && valid.outputs[0].quantization));
}

bool has_vanishing_multiplier(const Case& valid) {
  const Plan plan = make_plan(valid);
  const auto* path = std::get_if<General>(&plan);
  return path && path->has_zero_multiplier();
}

bool has_meeting_bounds(const Case& valid) { return int8::meeting_bounds().holds(valid); }

bool is_f32(const Case& valid) { return valid.inputs[0]->type() == kF32; }

// x86's MAXPS gives its second operand, here the bound, unless the first is greater.
bool takes_the_lower_bound(const Case& valid, std::size_t lane, Bits got) {
  const Computation delegated(valid, 0, {.flushes_subnormals = true, .keeps_infinities = true});
  const Program& program = delegated.program();
  const auto y =
      static_cast<Bits>(snapshot(program, *delegated.layout, lane).values[program.result]);
  const auto low = static_cast<Bits>(program.find_parameter("activation_min")->values[0]);
  return got == low && (kSingle.is_nan(y) || (low == 0 && y == kSingle.sign_mask()));
}

}  // namespace

std::vector<Predicate> departures() {
  constexpr std::string_view kTiny = "a multiplier is below 2^-32, and counts as 0";
  const std::vector<Predicate> own{
      {"nine-axes", "it broadcasts, at rank 9 or more", "", broadcasts_nine_axes},
      {"scaled-i32", "an i32 tensor has a scale", "", has_scaled_integers},
      {"tiny-multiplier", kTiny, "", has_vanishing_multiplier},
      runtimes::predicting("onert:tiny-multiplier", kTiny, has_vanishing_multiplier,
                           runtimes::onert::sub),
      {"meeting-bounds", "the activation leaves one 8-bit value", "", has_meeting_bounds},
      {"bound-wins", "a NaN, or -0 against a bound of 0, becomes the lower bound", "", is_f32,
       takes_the_lower_bound},
  };
  return concatenate(own, runtimes::binary_departures(runtimes::tflm::deep_sub_or_mul));
}

}  // namespace assay::tfl::sub
