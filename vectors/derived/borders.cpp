// A tie in an early step, or a multiplier that is 1 off, shows only where a result lies at a border
// between two levels. These cases are searched for, by moving the scale of the data to such
// borders.
#include <cmath>

#include "reference/interpreter/interpreter.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/gather.h"
#include "vectors/derived/mutants.h"

namespace assay::derived {
namespace {

bool shows_the_mutant(const Case& test, const Mutant& mutant) {
  if (!test.op->has_answer(test)) return false;
  const Computation right(test);
  const std::optional<Program> wrong = mutant.mutate(right.program());
  return wrong && right.result(*wrong) != right.result(right.program()) &&
         test.op->level(test) == Level::core;
}

Case at_the_scale(Case test, float scale) {
  const MaybeQuantized old = test.data()->quantization;
  for (std::optional<Tensor>& x : test.inputs) {
    if (x && x->quantization == old) x->quantization->scales[0] = scale;
  }
  return test;
}

// A product is only at a tie if its multiplier has few bits.
void shorten_the_ratio(Case& test) {
  if (test.outputs.empty() || !test.outputs[0].quantization) return;
  float& scale = test.outputs[0].quantization->scales[0];
  scale = two_to_the(std::ilogb(scale));
}

// The two neighbouring scales between which one element of the result first changes.
std::array<Case, 2> around_a_border(Random& random, const Case& test) {
  const std::size_t lane = random.below(layout_of(test)->lanes());
  const auto moved = [&](std::int64_t places) {
    return at_the_scale(test, step_float(input_of(test).scale, places));
  };
  const auto result_at = [&](std::int64_t places) {
    const Case own = moved(places);
    const Computation computation(own);
    return computation.result(computation.program()).bits(lane);
  };
  const Bits first = result_at(0);
  const auto [same, other] = border_between(
      0, -(1 << 21), [&](std::int64_t places) { return result_at(places) == first; });
  return {moved(same), moved(other)};
}

// It does not depend on the suite's seed, so it is found under every seed if under one.
Case witness_of(const Draw& draw, const Mutant& mutant, std::size_t variant) {
  constexpr int kByChance = 300;
  constexpr int kAttempts = 1500;
  Draw own{Random(variant, mutant.name), draw.type, 0, draw.op};
  for (int attempt = 0;; ++attempt) {
    const Shape shape = attempt < kByChance ? Shape{3, own.random.pick({1, 2, 7})}
                                            : Shape{own.random.between(1, 3)};
    Case test = moving(own, drawn_data(own, shape), kSmallCase).value();
    if (attempt > kByChance && attempt % 2 == 1) shorten_the_ratio(test);
    if (attempt == kAttempts || shows_the_mutant(test, mutant)) return test;
    if (attempt < kByChance) continue;
    for (const Case& one : around_a_border(own.random, test)) {
      if (shows_the_mutant(one, mutant)) return one;
    }
  }
}

}  // namespace

Families border_families(const OpDescriptor& op) {
  constexpr std::size_t kVariants = 4;
  const Form& form = op.declared->forms[0];
  if (!form.slots[op.data].is_quantized()) return {};
  const std::vector<Mutant> delicate = delicate_mutants(op, form);
  if (delicate.empty()) return {};
  return {{"borders",
           "a slip in one rounding or multiplier, at a scale where it only just shows",
           [delicate](Draw& draw) {
             const Mutant& mutant = delicate[draw.digit(delicate.size())];
             return witness_of(draw, mutant, draw.digit(kVariants));
           },
           {{*form.slots[op.data].type, kVariants * delicate.size(), 0}}}};
}

}  // namespace assay::derived
