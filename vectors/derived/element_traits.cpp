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

// It looks at one node's value and at those of its operands.
struct Observer {
  using Values = std::array<Value, 4>;  // its own, then a, b and c

  std::array<std::string_view, 4> phrase;
  NodeId id;
  bool (*holds)(const Program& program, const Node& node, const Values& at);
};

bool ties(const Program& program, const Node& node, const Observer::Values& at) {
  return is_at_a_tie(node, program[node.of[0]].type, at[1], at[2]);
}

bool is_negative(const Node& node, Value value) {
  if (!node.type.is_float()) return value < 0;
  return (static_cast<Bits>(value) & node.type.format().sign_mask()) != 0;
}

void observe_rounding(const Program& program, const Site& site, std::vector<Observer>& all) {
  using Values = Observer::Values;
  const Node& node = program[site.id];
  if (node.name.empty()) return;
  const auto phrase = [&](std::string_view start) {
    return std::array<std::string_view, 4>{start, node.prefix, node.prefix.empty() ? "" : "'s ",
                                           node.name};
  };
  if (node.rounds != Rounds::ties_away) {
    all.push_back({phrase("at ties of the "), site.id, ties});
    return;
  }
  all.push_back({phrase("at negative ties of the "), site.id,
                 [](const Program& p, const Node& n, const Values& at) {
                   return ties(p, n, at) && is_negative(p[n.of[0]], at[1]);
                 }});
  all.push_back({phrase("at positive ties of the "), site.id,
                 [](const Program& p, const Node& n, const Values& at) {
                   return ties(p, n, at) && !is_negative(p[n.of[0]], at[1]);
                 }});
}

void observe_float(NodeId id, std::vector<Observer>& all) {
  using Values = Observer::Values;
  static constexpr auto kMagnitude = [](const Node& n, const Values& at) {
    return static_cast<Bits>(at[0]) & n.type.format().magnitude_mask();
  };
  all.push_back({{"where an operand or the result is NaN"},
                 id,
                 [](const Program&, const Node& n, const Values& at) {
                   return n.type.format().is_nan(at[0]);
                 }});
  all.push_back({{"where an operand or the result is infinite"},
                 id,
                 [](const Program&, const Node& n, const Values& at) {
                   return kMagnitude(n, at) == n.type.format().infinity();
                 }});
  all.push_back({{"where an operand or the result is subnormal"},
                 id,
                 [](const Program&, const Node& n, const Values& at) {
                   return kMagnitude(n, at) != 0 &&
                          kMagnitude(n, at) >> n.type.format().fraction_bits == 0;
                 }});
  all.push_back({{"where an operand or the result is -0"},
                 id,
                 [](const Program&, const Node& n, const Values& at) {
                   return kMagnitude(n, at) == 0 && at[0] != 0;
                 }});
}

void observe_truth(const Node& node, NodeId id, std::vector<Observer>& all) {
  using Values = Observer::Values;
  all.push_back({{"where ", node.name, " is false"},
                 id,
                 [](const Program&, const Node&, const Values& at) { return at[0] == 0; }});
  all.push_back({{"where ", node.name, " is true"},
                 id,
                 [](const Program&, const Node&, const Values& at) { return at[0] != 0; }});
}

void observe_clamp(const Node& node, NodeId id, std::vector<Observer>& all) {
  using Values = Observer::Values;
  all.push_back({{"where the result is clamped from below"},
                 id,
                 [](const Program&, const Node&, const Values& at) {
                   return at[0] != at[1] && at[0] == at[2];
                 }});
  all.push_back({{"where the result is clamped from above"},
                 id,
                 [](const Program&, const Node&, const Values& at) {
                   return at[0] != at[1] && at[0] == at[3];
                 }});
  if (node.operation != Operation::clamp) return;
  all.push_back({{"where the unclamped result passes 16 bits"},
                 id,
                 [](const Program&, const Node&, const Values& at) {
                   return at[0] != at[1] && (at[1] < INT16_MIN || at[1] > INT16_MAX);
                 }});
}

void observe_operand(const Node& node, NodeId id, std::vector<Observer>& all) {
  using Values = Observer::Values;
  if (node.type == kI1) {
    observe_truth(node, id, all);
  } else if (!node.type.is_float() && node.type.width() <= 64 && node.name != kBias.name) {
    all.push_back(
        {{"where an operand is the type's least value"},
         id,
         [](const Program&, const Node& n, const Values& at) { return at[0] == n.type.min(); }});
    all.push_back(
        {{"where an operand is the type's greatest value"},
         id,
         [](const Program&, const Node& n, const Values& at) { return at[0] == n.type.max(); }});
  }
}

std::vector<Observer> observers_of(const Program& program) {
  using Values = Observer::Values;
  std::vector<Observer> all;
  for (const Site& site : sites_of(program)) {
    const Node& node = program[site.id];
    const bool is_operand = node.operation == Operation::element;
    if (node.scope == Scope::term) continue;
    if (is_rounding(node)) observe_rounding(program, site, all);
    if (node.type.is_float() &&
        (is_operand || (node.operation >= Operation::fadd && node.operation <= Operation::fdiv)))
      observe_float(site.id, all);
    if (is_operand) observe_operand(node, site.id, all);
    if (node.operation == Operation::clamp || node.operation == Operation::fclamp) {
      if (site.step == program.result) observe_clamp(node, site.id, all);
    } else if (node.operation == Operation::wrap) {
      all.push_back({{"where the result wraps"},
                     site.id,
                     [](const Program&, const Node&, const Values& at) { return at[0] != at[1]; }});
    } else if (node.operation == Operation::inside) {
      all.push_back({{"outside ", node.name},
                     site.id,
                     [](const Program&, const Node&, const Values& at) { return at[0] == 0; }});
    } else if (node.operation == Operation::select && site.id == program.behind(site.step) &&
               !program[site.step].formula.empty()) {
      all.push_back({{"where ", program[site.step].name, " is cut off"},
                     site.id,
                     [](const Program&, const Node&, const Values& at) { return at[1] != 0; }});
    } else if (node.operation == Operation::step &&
               (node.name == "sum" || node.name == "difference" || node.name == "A") &&
               node.formula.empty()) {
      all.push_back(
          {{"where ", node.name == "A" ? "" : "the ", node.name, " is negative"},
           site.id,
           [](const Program&, const Node& n, const Values& at) { return is_negative(n, at[0]); }});
    }
  }
  return all;
}

using Phrases = std::vector<std::array<std::string_view, 4>>;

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
      for (std::size_t i = 0; i < batch.size; ++i) {
        Observer::Values at{batch.at(observer.id, i)};
        for (std::size_t k = 0; k < node.of.size() && node.of[k] != kNoNode; ++k)
          at[k + 1] = batch.at(node.of[k], i);
        if (observer.holds(program, node, at))
          sets[batch.first + i] |= TraitSet{1} << (known - phrases.begin());
      }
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
