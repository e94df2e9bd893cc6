#include "vectors/cases/int8/faults/kinds.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "reference/profiles/profiles.h"
#include "vectors/cases/int8_steps.h"

namespace assay::int8 {

namespace {

using Rescale = std::int64_t (*)(const Requantizer& own, std::int64_t a);
using Finish = std::int64_t (*)(const OutputStage& stage, std::int64_t rescaled);

std::int64_t right_rescale(const Requantizer& own, std::int64_t a) { return own.steps(a).result; }
std::int64_t right_finish(const OutputStage& stage, std::int64_t rescaled) {
  return stage.finish(rescaled);
}

struct Slip {
  std::string_view name;
  std::string_view summary;
  Rescale rescale = right_rescale;
  Finish finish = right_finish;
  bool needs_left_shift = false;
};

constexpr std::array kSlips{
    Slip{"truncated-product", "the product's low half is dropped, not rounded",
         [](const Requantizer& own, std::int64_t a) {
           return rounding_shift(own.steps(a).product >> 31, own.right_shift());
         }},
    Slip{"product-ties-away", "ties of the product go away from zero",
         [](const Requantizer& own, std::int64_t a) {
           return rounding_shift(rounding_shift<std::int64_t>(own.steps(a).product, 31),
                                 own.right_shift());
         }},
    Slip{"truncated-shift", "the shift rounds down",
         [](const Requantizer& own, std::int64_t a) {
           return own.steps(a).high >> own.right_shift();
         }},
    Slip{"shift-ties-even", "ties of the shift go to even",
         [](const Requantizer& own, std::int64_t a) {
           return round_half_even(static_cast<double>(own.steps(a).high) /
                                  static_cast<double>(std::int64_t{1} << own.right_shift()));
         }},
    Slip{"short-multiplier", "the multiplier is rounded to 16 bits",
         [](const Requantizer& own, std::int64_t a) {
           Requantizer coarse = own;
           coarse.multiplier.significand =
               shift_half_up<std::int64_t>(own.multiplier.significand, 16) << 16;
           return coarse.steps(a).result;
         }},
    Slip{.name = "no-left-shift",
         .summary = "a positive shift is ignored",
         .rescale =
             [](const Requantizer& own, std::int64_t a) {
               return rescale<std::int64_t>(a, {own.multiplier.significand, -own.right_shift()})
                   .result;
             },
         .needs_left_shift = true},
    Slip{.name = "late-left-shift",
         .summary = "the left shift comes after the product",
         .rescale =
             [](const Requantizer& own, std::int64_t a) {
               return rescale<std::int64_t>(a, {own.multiplier.significand, -own.right_shift()})
                          .result
                      << own.left_shift();
             },
         .needs_left_shift = true},
    Slip{.name = "int16-wrap",
         .summary = "the rescaled value saturates to 16 bits, and wraps as the zero point is added",
         .finish =
             [](const OutputStage& stage, std::int64_t rescaled) {
               return stage.activate(static_cast<std::int16_t>(
                   clamp<std::int64_t>(rescaled, INT16_MIN, INT16_MAX) + stage.zero_point));
             }},
    Slip{.name = "early-saturation",
         .summary = "the rescaled value saturates to 8 bits before the zero point is added",
         .finish =
             [](const OutputStage& stage, std::int64_t rescaled) {
               return stage.finish(clamp<std::int64_t>(rescaled, INT8_MIN, INT8_MAX));
             }},
    Slip{.name = "symmetric-clamp",
         .summary = "the least result is -127",
         .finish =
             [](const OutputStage& stage, std::int64_t rescaled) {
               return std::max<std::int64_t>(stage.finish(rescaled), -127);
             }},
};

// A slip computes in 64 bits, which are enough only if the right steps fit 32.
bool overflows_somewhere(const Rescalings& all) {
  for (std::size_t lane = 0; lane < all.sums.size(); ++lane) {
    if (!all.requantizer(lane).fits(all.sums[lane], all.stage.zero_point)) return true;
  }
  return false;
}

std::optional<FaultEffect> if_any(std::optional<Tensor> result) {
  return result ? std::optional(FaultEffect::gives(std::move(*result))) : std::nullopt;
}

}  // namespace

std::optional<Tensor> result_of(const Case& any, Trace* trace, const Profile& profile) {
  const Expectation expected = any.op->evaluate(any, profile, trace);
  const auto* outputs = std::get_if<ExpectedOutputs>(&expected);
  return outputs ? std::optional(outputs->at(0).tensor()) : std::nullopt;
}

FaultEffect with_lanes(const Case& valid, Trace* trace,
                       const std::function<Bits(std::size_t lane)>& lane_of) {
  Tensor y = *result_of(valid);
  for (std::size_t lane = 0; lane < y.size(); ++lane) y.set_bits(lane, lane_of(lane));
  if (trace && trace->lane < y.size()) trace->note("y", y.describe_lane(trace->lane), "");
  return FaultEffect::gives(std::move(y));
}

void Catalogue::add(std::string_view name, std::string_view summary, Fault::Run run,
                    WrongWhen when) {
  faults_.push_back({text(prefix_, "-", name), std::string(summary), std::move(run), when});
}

Faults Catalogue::done_for_i8() && {
  for (Fault& fault : faults_) {
    fault.run = [run = fault.run](const Case& valid, Trace* trace) {
      return valid.inputs[0]->type() == kI8 ? run(valid, trace) : std::nullopt;
    };
  }
  return std::move(faults_);
}

void Catalogue::misreads(std::string_view name, std::string_view summary,
                         const std::function<void(Case&)>& change) {
  add(name, summary, [change](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    Case misread = valid;
    change(misread);
    return misread == valid ? std::nullopt : if_any(result_of(misread, trace));
  });
}

void Catalogue::follows(std::string_view name, std::string_view summary, std::string_view profile) {
  add(name, summary, [own = find_profile(profile)](const Case& valid, Trace* trace) {
    return if_any(result_of(valid, trace, own));
  });
}

void Catalogue::add_loop_faults() {
  add("lost-tail", "the lanes after the last whole vector of 16 are not written",
      [](const Case& valid, Trace* trace) {
        FaultEffect effect = FaultEffect::gives(*result_of(valid, trace));
        const std::size_t lanes = effect.computed.outputs[0].size();
        effect.unwritten.resize(lanes > 16 ? lanes % 16 : 0);
        std::iota(effect.unwritten.begin(), effect.unwritten.end(), lanes / 16 * 16);
        return effect;
      });
  add("whole-word-store", "the last lanes are stored as a whole vector",
      [](const Case& valid, Trace* /*trace*/) {
        return result_of(valid)->size() % 4 == 0
                   ? std::nullopt
                   : std::optional(FaultEffect::suffers(Misbehaviour::writes_past_output));
      });
  add("whole-word-load", "the first input's last lanes are loaded as a whole vector",
      [](const Case& valid, Trace* /*trace*/) {
        return valid.inputs[0]->size() % 4 == 0
                   ? std::nullopt
                   : std::optional(FaultEffect::suffers(Misbehaviour::reads_past_input));
      });
}

void Catalogue::add_rescaling_faults(bool shifts_left, std::string_view step) {
  follows("single-rounding", "the product and its shift are rounded as one", "single-rounding");
  follows("shift-ties-up", "ties of the shift go up", "shift-ties-up");
  for (const Slip& slip : kSlips) {
    if (slip.needs_left_shift && !shifts_left) continue;
    add(slip.name, slip.summary,
        [step, &slip](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
          const Rescalings all = rescalings_of(valid, step);
          if (all.sums.empty() || overflows_somewhere(all)) return std::nullopt;
          Tensor y(kI8, all.shape, quantization_of(output_of(valid)));
          for (std::size_t lane = 0; lane < y.size(); ++lane) {
            const std::int64_t rescaled = slip.rescale(all.requantizer(lane), all.sums[lane]);
            y.set_integer(lane, slip.finish(all.stage, rescaled));
            if (!trace_of(trace, lane)) continue;
            trace->note(step == "A" ? "rescaled" : "w", rescaled, "");
            trace->note("y", y.integer(lane), "");
          }
          return FaultEffect::gives(std::move(y));
        });
  }
}

void Catalogue::add_activation_faults() {
  misreads("no-activation", "the activation is ignored",
           [](Case& test) { set_activation(test, "NONE"); });
  add("even-bounds", "ties of an activation's bound go to even",
      [](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
        const OutputStage right(valid);
        const OutputStage even(valid, BoundTies::even);
        if (right.range.low == even.range.low && right.range.high == even.range.high)
          return std::nullopt;
        Case unclamped = valid;
        set_activation(unclamped, "NONE");
        const Tensor y = *result_of(unclamped);
        return with_lanes(valid, trace,
                          [&](std::size_t lane) { return even.activate(y.integer(lane)); });
      });
}

}  // namespace assay::int8
