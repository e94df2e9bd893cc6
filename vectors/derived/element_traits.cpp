// The traits of an element, from the operations of its program.
#include <algorithm>

#include "reference/interpreter/example.h"
#include "reference/lane/evaluator.h"
#include "reference/lane/formula.h"
#include "reference/patterns/weighted_sum.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/mutants.h"

namespace assay::derived {
namespace {

using Phrase = std::array<std::string_view, 4>;

// A node at one element.
struct Sight {
  Value own() const { return batch.at(id, i); }
  Value operand(std::size_t k) const { return batch.at(node.of[k], i); }
  Bits magnitude() const { return static_cast<Bits>(own()) & node.type.format().magnitude_mask(); }
  bool is_at_a_tie() const {
    return frame::is_at_a_tie(node, first.type, operand(0), node.of[1] == kNoNode ? 0 : operand(1));
  }

  const Batch& batch;
  NodeId id;
  const Node& node;
  const Node& first;  // its first operand, or itself if it has none
  std::size_t i = 0;
};

bool is_negative(const Node& node, Value value) {
  if (!node.type.is_float()) return value < 0;
  return (static_cast<Bits>(value) & node.type.format().sign_mask()) != 0;
}

struct Observer {
  Phrase phrase;
  NodeId id;
  // Gives the trait to each element of the batch at which it holds.
  void (*mark)(Sight at, TraitSet trait, TraitSet* sets);
};

// Lists the observers of one node.
struct Watch {
  template <typename Holds>
  void operator()(Phrase phrase, Holds /*holds*/) const {
    all.push_back({phrase, id, [](Sight at, TraitSet trait, TraitSet* sets) {
                     for (; at.i < at.batch.size; ++at.i) sets[at.i] |= Holds{}(at) ? trait : 0;
                   }});
  }

  std::vector<Observer>& all;
  NodeId id;
};

void observe_rounding(const Node& node, const Watch& watch) {
  if (node.name.empty()) return;
  const auto phrase = [&](std::string_view start) {
    return Phrase{start, node.prefix, node.prefix.empty() ? "" : "'s ", node.name};
  };
  if (node.rounds != Rounds::ties_away) {
    watch(phrase("at ties of the "), [](const Sight& at) { return at.is_at_a_tie(); });
    return;
  }
  watch(phrase("at negative ties of the "),
        [](const Sight& at) { return at.is_at_a_tie() && is_negative(at.first, at.operand(0)); });
  watch(phrase("at positive ties of the "),
        [](const Sight& at) { return at.is_at_a_tie() && !is_negative(at.first, at.operand(0)); });
}

void observe_float(const Watch& watch) {
  watch({"where an operand or the result is NaN"},
        [](const Sight& at) { return at.node.type.format().is_nan(at.own()); });
  watch({"where an operand or the result is infinite"},
        [](const Sight& at) { return at.magnitude() == at.node.type.format().infinity(); });
  watch({"where an operand or the result is subnormal"}, [](const Sight& at) {
    return at.magnitude() != 0 && at.magnitude() >> at.node.type.format().fraction_bits == 0;
  });
  watch({"where an operand or the result is -0"},
        [](const Sight& at) { return at.magnitude() == 0 && at.own() != 0; });
}

void observe_clamp(const Node& node, const Watch& watch) {
  watch({"where the result is clamped from below"},
        [](const Sight& at) { return at.own() != at.operand(0) && at.own() == at.operand(1); });
  watch({"where the result is clamped from above"},
        [](const Sight& at) { return at.own() != at.operand(0) && at.own() == at.operand(2); });
  if (node.operation != Operation::clamp) return;
  watch({"where the unclamped result passes 16 bits"}, [](const Sight& at) {
    return at.own() != at.operand(0) && (at.operand(0) < INT16_MIN || at.operand(0) > INT16_MAX);
  });
  // At a ratio of 1/2 or more, the sum behind it has no room for one more left shift.
  watch({"where the unclamped result is about 2^29 or more in size"}, [](const Sight& at) {
    constexpr Value kLeast = (1 << 29) - UINT8_MAX;  // whatever the zero point
    return at.own() != at.operand(0) && (at.operand(0) <= -kLeast || at.operand(0) >= kLeast);
  });
}

void observe_operand(const Node& node, const Watch& watch) {
  if (node.type == kI1) {
    watch({"where ", node.name, " is false"}, [](const Sight& at) { return at.own() == 0; });
    watch({"where ", node.name, " is true"}, [](const Sight& at) { return at.own() != 0; });
  } else if (!node.type.is_float() && node.type.width() <= 64 && node.name != kBias.name) {
    watch({"where an operand is the type's least value"},
          [](const Sight& at) { return at.own() == at.node.type.min(); });
    watch({"where an operand is the type's greatest value"},
          [](const Sight& at) { return at.own() == at.node.type.max(); });
  }
}

std::vector<Observer> observers_of(const Program& program) {
  std::vector<Observer> all;
  for (const Site& site : sites_of(program)) {
    const Node& node = program[site.id];
    const Watch watch{all, site.id};
    const bool is_operand = node.operation == Operation::element;
    if (node.scope == Scope::term) continue;
    if (is_rounding(node)) observe_rounding(node, watch);
    if (node.type.is_float() &&
        (is_operand || (node.operation >= Operation::fadd && node.operation <= Operation::fdiv)))
      observe_float(watch);
    if (is_operand) observe_operand(node, watch);
    if (node.operation == Operation::clamp || node.operation == Operation::fclamp) {
      if (site.step == program.result) observe_clamp(node, watch);
    } else if (node.operation == Operation::wrap) {
      watch({"where the result wraps"}, [](const Sight& at) { return at.own() != at.operand(0); });
    } else if (node.operation == Operation::inside) {
      watch({"outside ", node.name}, [](const Sight& at) { return at.own() == 0; });
    } else if (node.operation == Operation::select && site.id == program.behind(site.step) &&
               !program[site.step].formula.empty()) {
      watch({"where ", program[site.step].name, " is cut off"},
            [](const Sight& at) { return at.operand(0) != 0; });
    } else if (node.operation == Operation::step &&
               (node.name == "sum" || node.name == "difference" || node.name == "A") &&
               node.formula.empty()) {
      watch({"where ", node.name == "A" ? "" : "the ", node.name, " is negative"},
            [](const Sight& at) { return is_negative(at.node, at.own()); });
    }
  }
  return all;
}

using Phrases = std::vector<Phrase>;

std::vector<TraitSet> observe(const Phrases& phrases, const Case& valid, std::size_t output) {
  const Computation computation(valid, output);
  const Program& program = computation.program();
  std::vector<TraitSet> sets(computation.layout->lanes());
  const std::vector<Observer> observers = observers_of(program);
  for_each_batch(program, *computation.layout, {program.result}, [&](const Batch& batch) {
    for (const Observer& observer : observers) {
      const auto known = std::ranges::find(phrases, observer.phrase);
      if (known == phrases.end()) continue;
      const Node& node = program[observer.id];
      observer.mark({batch, observer.id, node, node.of[0] == kNoNode ? node : program[node.of[0]]},
                    TraitSet{1} << (known - phrases.begin()), &sets[batch.first]);
    }
  });
  return sets;
}

}  // namespace

void add_element_traits(const OpDescriptor& op, Traits& own) {
  Phrases phrases;
  for (const Form& form : op.declared->forms) {
    // An op that moves any type does not look at the values.
    if (!form.slots[op.declared->data].type) continue;
    const Case example = example_of(op, form);
    for (const Output& output : op.declared->outputs) {
      for (const Observer& one : observers_of(Computation(example, output.position).program())) {
        if (std::ranges::count(phrases, one.phrase) > 0) continue;
        const auto [start, whose, of, what] = phrases.emplace_back(one.phrase);
        own.lane_phrases.push_back(text(start, whose, of, what));
      }
    }
  }
  if (phrases.empty()) return;
  own.of_lanes = [phrases](const Case& valid) {
    std::vector<TraitSet> all = observe(phrases, valid, 0);
    for (std::size_t output = 1; output < valid.output_count(); ++output)
      std::ranges::copy(observe(phrases, valid, output), std::back_inserter(all));
    return all;
  };
}

}  // namespace assay::derived
