#include "vectors/derived/elementwise/witness.h"

#include <cmath>
#include <map>

#include "reference/core/concatenate.h"
#include "reference/lane/evaluator.h"
#include "vectors/cases/values.h"
#include "vectors/derived/mutants.h"

namespace assay::elementwise {
namespace {

Rival with_ratios(RatioRule rule) {
  return [=](const Case& valid, const Program& /*right*/) {
    return std::optional(Computation(valid, 0, {.ratio_rule = rule}).recording.program);
  };
}

// Those of the three rules that give other multipliers than the op's own.
std::vector<Rival> ratio_rivals(const OpDescriptor& op, ElementType type) {
  const auto ratios_by = [&](std::optional<RatioRule> rule) {
    std::vector<double> all;
    for (const float scale : {0.013F, 0.011F, 0.0173F, 0.0097F}) {
      const Case probe =
          Recipe{.op = &op, .type = type, .scales = {{scale}, {0.017F}, {0.029F}}}.blank();
      all = concatenate(all, Computation(probe, 0, {.ratio_rule = rule}).recording.ratios);
    }
    return all;
  };
  std::vector<Rival> rivals;
  std::vector<std::vector<double>> seen{ratios_by(std::nullopt)};
  for (const RatioRule rule : {RatioRule::f32, RatioRule::f64, RatioRule::f32_product}) {
    const std::vector<double> ratios = ratios_by(rule);
    if (std::ranges::count(seen, ratios) > 0) continue;
    seen.push_back(ratios);
    rivals.push_back(with_ratios(rule));
  }
  return rivals;
}

std::vector<Delicacy> find_delicacies(const OpDescriptor& op, ElementType type) {
  std::vector<Delicacy> all;
  for (const derived::Mutant& mutant : derived::delicate_mutants(op, usual_form(op, type))) {
    auto own = std::ranges::find(all, mutant.delicate_family, &Delicacy::family);
    if (own == all.end()) own = all.insert(own, {mutant.delicate_family, {}});
    own->rivals.emplace_back(
        [mutate = mutant.mutate](const Case&, const Program& right) { return mutate(right); });
  }
  if (std::vector<Rival> rivals = ratio_rivals(op, type); !rivals.empty())
    all.push_back({"ratio-precision", std::move(rivals)});
  return all;
}

// The last node at which two runs differ, and the first element at which it does.
std::optional<std::pair<NodeId, std::size_t>> last_difference(const Program& program,
                                                              const Batch& ours,
                                                              const Batch& theirs) {
  for (NodeId id = program.result; id >= 0; --id) {
    if (program[id].is_alias() && id != program.result) continue;
    const std::size_t lanes = program[id].scope == Scope::uniform ? 1 : ours.size;
    for (std::size_t i = 0; i < lanes; ++i) {
      if (ours.at(id, i) != theirs.at(id, i)) return {{id, i}};
    }
  }
  return std::nullopt;
}

class Search {
 public:
  Search(Draw& draw, const Rival& rival)
      : random_(draw.random), rival_(rival), recipe_{draw.op, draw.type} {}

  Witness run() {
    constexpr int kAttempts = 2000;
    bool is_solved = false;
    for (int i = 0; i < kAttempts && !is_solved; ++i)
      is_solved = attempt(/*needs_a_tie=*/i < kAttempts / 2);
    is_widened_ = true;
    for (int i = 0; i < kAttempts && !is_solved; ++i)
      is_solved = attempt(/*needs_a_tie=*/i % 2 == 0);
    return {recipe_.scales, operands_, is_solved};
  }

 private:
  static constexpr NodeId kShown = INT32_MAX;

  bool attempt(bool needs_a_tie) {
    draw_scales();
    const NodeId reached = draw_operands();
    if (reached == kShown) return true;
    // A float or a series is never at a tie by chance, so there the border alone must do it.
    if (reached == kNoNode && needs_a_tie && !recipe_.type.is_float() &&
        !has_a_fixed_output(*recipe_.op, recipe_.type))
      return false;
    Scales& scales = recipe_.scales;
    const bool has_a_level = usual_form(*recipe_.op, recipe_.type).slots.back().is_quantized();
    return (has_a_level && find_border(scales.y.scale)) ||
           (is_quantized(recipe_.type) &&
            find_border(a_is_smaller_ ? scales.a.scale : scales.b.scale));
  }

  // A tie in a product needs a multiplier with few bits, so most ratios are short.
  void draw_scales() {
    const bool is_short = random_.one_in(4);
    const auto any = [&](int low, int high) {
      if (!is_short) return random_scale(random_, low, high);
      const float power = two_to_the(random_.between(low, high));
      return power * random_.pick({1.0F, 1.0F, 1.5F});
    };
    const float larger = any(-9, -3);
    const float smaller = larger * any(random_.one_in(2) ? -4 : -2, -1);
    const float output = (is_widened_ ? 0.25F : larger) *
                         (random_.one_in(4) ? any(-3, 1) : two_to_the(random_.between(-3, 2)));
    a_is_smaller_ = op_inputs() == 1 || random_.one_in(2);
    recipe_.scales = with_zero_points(
        random_, recipe_.type,
        {a_is_smaller_ ? smaller : larger, a_is_smaller_ ? larger : smaller, output});
  }

  std::size_t op_inputs() const { return recipe_.op->declared->inputs.size(); }

  // Near its zero point, an operand lets the last place of a scale make the finest difference.
  Bits any_operand(std::int64_t zero_point, std::int64_t reach) {
    if (recipe_.type.is_float() &&
        usual_form(*recipe_.op, recipe_.type).slots.back().type->is_float())
      return std::bit_cast<std::uint32_t>(static_cast<float>(random_.between(-reach, reach)) / 2);
    if (recipe_.type.is_float()) return ordinary_value(random_, recipe_);
    const std::int64_t zeros = random_.one_in(2) ? 0 : random_.between(0, bit_length(reach));
    const std::int64_t centred = random_.between(-reach, reach) >> zeros << zeros;
    return std::clamp(zero_point + centred, recipe_.type.min(), recipe_.type.max());
  }

  Operands nearly_equal(Operands own) const {
    if (!is_quantized(recipe_.type)) return own;
    const auto& [a, b, y] = recipe_.scales;
    const auto moved = [&](Bits level, const QuantParams& from, const QuantParams& to) {
      const auto centred = static_cast<double>(recipe_.type.integer(level) - from.zero_point);
      const std::int64_t nearest = std::llround(centred * from.scale / to.scale) + to.zero_point;
      return static_cast<Bits>(nearest);
    };
    return a_is_smaller_ ? Operands{own.a, moved(own.a, a, b)}
                         : Operands{moved(own.b, b, a), own.b};
  }

  // Keeps the operands at which the rival's error gets furthest, and says to which node.
  NodeId draw_operands() {
    constexpr std::size_t kLanes = 96;
    const std::int64_t reach =
        random_.pick({12, 12, 127}) * std::int64_t{recipe_.type == kI16 ? 128 : 1};
    std::vector<Operands> drawn;
    recipe_.set_length(kLanes);
    const Case test = recipe_.make_from([&](std::size_t) {
      const Operands own{any_operand(recipe_.scales.a.zero_point, reach),
                         any_operand(recipe_.scales.b.zero_point, reach)};
      return drawn.emplace_back(is_widened_ ? nearly_equal(own) : own);
    });
    recipe_.set_length(1);
    operands_ = drawn[0];
    if (!is_usable(test)) return kNoNode;
    const Computation right(test);
    const Program& program = right.program();
    const std::optional<Program> wrong = rival_(test, program);
    NodeId reached = kNoNode;
    if (!wrong) return reached;
    for_each_batch(program, *right.layout, {program.result}, [&](const Batch& ours) {
      for_each_batch(*wrong, *right.layout, {program.result}, [&](const Batch& theirs) {
        if (const auto last = last_difference(program, ours, theirs)) {
          reached = last->first == program.result ? kShown : last->first;
          operands_ = drawn[last->second];
        }
      });
    });
    return reached;
  }

  static bool is_usable(const Case& test) {
    return test.op->has_answer(test) && test.op->level(test) == Level::core;
  }

  // Bisects a scale to two neighbouring floats between which the result changes, and tries both.
  bool find_border(float& scale) {
    const float start = scale;
    const auto case_at = [&](std::int64_t places) {
      scale = step_float(start, places);
      return recipe_.make_from([&](std::size_t) { return operands_; });
    };
    const auto result_at = [&](std::int64_t places) {
      const Case test = case_at(places);
      const Computation right(test);
      return right.result(right.program()).bits(0);
    };
    std::int64_t far = -(1 << 21);
    const Bits first = result_at(0);
    const auto is_same = [&](std::int64_t places) { return result_at(places) == first; };
    while (is_usable(case_at(far)) && is_same(far) && far > -(1 << 23)) far *= 4;
    if (is_usable(case_at(far)) && !is_same(far)) {
      for (const std::int64_t places : border_between(0, far, is_same)) {
        if (shows(case_at(places))) return true;
      }
    }
    scale = start;
    return false;
  }

  bool shows(const Case& test) const {
    const Computation right(test);
    const std::optional<Program> wrong = rival_(test, right.program());
    return wrong && right.result(*wrong) != right.result(right.program());
  }

  Random& random_;
  const Rival& rival_;
  Recipe recipe_;
  Operands operands_{};
  bool a_is_smaller_ = false;
  // To what sums and products do not need: a large output scale, and operands of equal value.
  bool is_widened_ = false;
};

}  // namespace

const std::vector<Delicacy>& delicacies(const OpDescriptor& op, ElementType type) {
  thread_local std::map<std::pair<const OpDescriptor*, const Form*>, std::vector<Delicacy>> known;
  const auto [entry, is_new] = known.try_emplace({&op, &usual_form(op, type)});
  if (is_new) entry->second = find_delicacies(op, type);
  return entry->second;
}

Witness solve(Draw& draw, const Rival& rival) { return Search(draw, rival).run(); }

}  // namespace assay::elementwise
