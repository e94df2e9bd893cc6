#include "vectors/derived/mutants.h"

#include <algorithm>
#include <array>

#include "reference/core/concatenate.h"
#include "reference/frame/lane.h"
#include "reference/interpreter/example.h"
#include "reference/lane/integers.h"
#include "reference/lane/intervals.h"
#include "reference/patterns/weighted_sum.h"

namespace assay::derived {
namespace {

std::string slug(std::string_view words) {
  std::string name(words);
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '_'; }, '-');
  return name;
}

// What a site is known by in the programs of all forms and cases.
struct Address {
  Address(const Program& program, const Site& site)
      : operation(program[site.id].operation),
        is_leaf(program[site.id].of[0] == kNoNode),
        is_float(program[site.id].type.is_float()),
        prefix(program[is_leaf ? site.id : site.step].prefix),
        name(program[is_leaf ? site.id : site.step].name) {}

  bool operator==(const Address&) const = default;

  std::string label() const { return Node{.name = name, .prefix = prefix}.label(); }

  Operation operation;
  bool is_leaf;
  bool is_float;
  std::string_view prefix;
  std::string_view name;
};

using Edit = std::function<void(Program& program, NodeId id)>;

NodeId constant(Program& program, Value value) {
  return program.append({.operation = Operation::constant, .value = value});
}

// The operand becomes what `wrapper` makes of it.
Edit wrapping(std::size_t operand, const std::function<Word(Word)>& wrapper) {
  return [=](Program& program, NodeId id) {
    const NodeId wrapped = wrapper(Word::at(program, program[id].of[operand])).id_in(program);
    program.nodes[id].of[operand] = wrapped;
    program.put_in_order();
  };
}

Edit changing_values(const std::function<std::int64_t(std::int64_t)>& change) {
  return [=](Program& program, NodeId id) {
    for (std::int64_t& value : program.parameters[program[id].source].values) value = change(value);
  };
}

// For any case of the form, with folds of up to 2^16 terms.
std::vector<Interval> declared_intervals(const Program& program) {
  constexpr Value kTerms = 1 << 16;
  std::vector<Interval> all;
  for (const Node& node : program.nodes) {
    if (node.operation == Operation::parameter) {
      all.push_back(program.parameters[node.source].range);
    } else if (node.operation == Operation::constant) {
      all.push_back({node.value, node.value});
    } else if (node.operation == Operation::count) {
      all.push_back({1, kTerms});
    } else if (node.operation == Operation::position) {
      all.push_back({0, kTerms});
    } else {
      all.push_back(node.of[0] == kNoNode ? range_of(node.type)
                                          : interval_of(program, node, all, kTerms));
    }
  }
  return all;
}

bool is_harmless(const OpDescriptor& op, const Mutant& mutant) {
  return std::ranges::count(op.declared->harmless, mutant.name, &Harmless::mutant) > 0;
}

class Mutator {
 public:
  explicit Mutator(const Program& example)
      : program_(example), intervals_(declared_intervals(example)) {}

  std::vector<Mutant> all() && {
    for (const Site& site : sites_of(program_)) {
      site_ = site;
      const Node& node = program_[site.id];
      if (is_rounding(node)) misround(node);
      if (node.operation == Operation::parameter) misread(node);
      if (node.operation == Operation::step && site.id != program_.result) narrow(node);
      if (site.id == program_.behind(site.step) && program_[site.step].formula.empty())
        slip_in_last_operation(node);
    }
    return std::move(mutants_);
  }

 private:
  void add(std::string_view kind, std::string_view summary, const Edit& edit,
           std::string family = "") {
    const Address address(program_, site_);
    const auto mutate = [address, edit](const Program& right) -> std::optional<Program> {
      for (const Site& site : sites_of(right)) {
        if (Address(right, site) != address) continue;
        Program wrong = right;
        edit(wrong, site.id);
        return wrong;
      }
      return std::nullopt;
    };
    mutants_.push_back({slug(text(address.label(), " ", kind)), text(address.label(), " ", summary),
                        mutate, std::move(family)});
  }

  void misround(const Node& node) {
    const std::string family = slug(text(node.label(), node.name.empty() ? "" : " ", "ties"));
    for (const Rounds other :
         {Rounds::ties_up, Rounds::ties_down, Rounds::ties_to_even, Rounds::down}) {
      if (other == node.rounds) continue;
      const bool is_tie = other != Rounds::down;
      add(
          words_for(other), text(is_tie ? "is rounded with " : "is ", words_for(other)),
          [=](Program& program, NodeId id) { program.nodes[id].rounds = other; },
          is_tie && other != Rounds::ties_to_even && node.rounds < Rounds::down ? family : "");
    }
  }

  void misread(const Node& node) {
    const Interval range = intervals_[site_.id];
    if (node.type.is_float() || range.low == range.high) return;
    if (node.name.find("multiplier") == std::string_view::npos) {
      add("zero", "is taken for 0", changing_values([](std::int64_t) { return 0; }));
      return;
    }
    std::string family = slug(node.name);
    std::erase_if(family, [](char c) { return c >= '0' && c <= '9'; });
    for (const int by : {1, -1}) {
      add(by > 0 ? "one up" : "one down", by > 0 ? "is 1 too large" : "is 1 too small",
          changing_values([=](std::int64_t value) { return value + by; }), family);
    }
  }

  // An interval must be narrow enough to tell a step that is kept in 16 bits.
  void coarsen() {
    for (const FloatFormat& format : {kHalf, kBrainFloat}) {
      add(text("in ", format.name), text("is rounded to ", format.name),
          wrapping(0, [type = ElementType::floating(format)](Word x) {
            return to_float(to_float(x, type), kF32);
          }));
    }
  }

  void narrow(const Node& step) {
    if (step.type.is_float()) {
      if (program_.is_open) coarsen();
      return;
    }
    const bool is_wide = program_[step.of[0]].type == kI64 || program_[step.of[0]].type == kWideSum;
    const ElementType type = is_wide ? kI32 : kI16;
    if (range_of(type).contains(intervals_[site_.id])) return;
    add(text("in ", type.width(), " bits"), text("wraps in ", type.width(), " bits"),
        wrapping(0, [=](Word x) { return wrap(x, type); }));
  }

  void slip_in_last_operation(const Node& node) {
    if (node.operation == Operation::clamp) {
      add("no floor", "has no lower bound",
          wrapping(1, [](Word low) { return low * 0 + INT64_MIN; }));
      add("no ceiling", "has no upper bound",
          wrapping(2, [](Word high) { return high * 0 + INT64_MAX; }));
      add("high floor", "has a lower bound that is 1 too high",
          wrapping(1, [](Word low) { return low + 1; }));
      add("low ceiling", "has an upper bound that is 1 too low",
          wrapping(2, [](Word high) { return high - 1; }));
    } else if (node.operation == Operation::fclamp) {
      add("no floor", "has no lower bound",
          [](Program& program, NodeId id) { program.nodes[id].of[1] = program[id].of[0]; });
      add("no ceiling", "has no upper bound", [](Program& program, NodeId id) {
        const NodeId infinity =
            constant(program, static_cast<Value>(*program[id].type.format().infinity()));
        program.nodes[id].of[2] = infinity;
        program.put_in_order();
      });
    } else if (node.operation == Operation::wrap) {
      add("saturates", "saturates, and does not wrap", [](Program& program, NodeId id) {
        wrapping(0, [type = program[id].type](Word x) { return saturate(x, type); })(program, id);
      });
    } else if (node.operation == Operation::lookup) {
      add("next entry", "takes the next entry of its table",
          wrapping(0, [](Word i) { return i + 1; }));
    } else if (compares_two_values(node)) {
      mistake_the_comparison(node.operation == Operation::less);
    } else if (chooses_an_operand(node)) {
      add("other operand", "is the other operand", [](Program& program, NodeId id) {
        std::swap(program.nodes[id].of[1], program.nodes[id].of[2]);
      });
    } else if (joins_truths(node)) {
      mistake_the_logic(node.operation == Operation::bit_and);
    } else if (node.operation == Operation::fadd && program_[node.of[1]].name == kBias.name) {
      add("no bias", "lacks the bias",
          wrapping(1, [](Word bias) { return to_float(bias & 0, kF32); }));
    } else if (is_float_arithmetic(node)) {
      add("flushed", "flushes subnormals to zero",
          [](Program& program, NodeId id) { program.nodes[id].flushes = true; });
    }
  }

  void mistake_the_logic(bool is_and) {
    const auto becoming = [](Operation other) {
      return [=](Program& program, NodeId id) { program.nodes[id].operation = other; };
    };
    add(is_and ? "or" : "and", is_and ? "is an OR, not an AND" : "is an AND, not an OR",
        becoming(is_and ? Operation::bit_or : Operation::bit_and));
    add("equality", "is whether its operands are equal", becoming(Operation::equal));
    add("first operand", "is its first operand",
        [](Program& program, NodeId id) { program.nodes[id].of[1] = program[id].of[0]; });
    add("second operand", "is its second operand",
        [](Program& program, NodeId id) { program.nodes[id].of[0] = program[id].of[1]; });
  }

  void mistake_the_comparison(bool is_less) {
    if (!is_less) {
      add("low bits", "compares only the low 8 bits", [](Program& program, NodeId id) {
        const Word difference =
            Word::at(program, program[id].of[0]) - Word::at(program, program[id].of[1]);
        const std::array sides{(difference & 255).id_in(program), constant(program, 0), kNoNode};
        program.nodes[id].of = sides;
        program.put_in_order();
      });
      return;
    }
    add("or equal", "holds for equal values too", wrapping(0, [](Word u) { return u - 1; }));
    add("swapped", "has its two sides swapped", [](Program& program, NodeId id) {
      std::swap(program.nodes[id].of[0], program.nodes[id].of[1]);
    });
  }

  bool compares_two_values(const Node& node) const {
    return (node.operation == Operation::less || node.operation == Operation::equal) &&
           program_[node.of[1]].operation != Operation::constant;
  }

  bool chooses_an_operand(const Node& node) const {
    return node.operation == Operation::select &&
           program_[node.of[1]].operation == Operation::element &&
           program_[node.of[2]].operation == Operation::element;
  }

  bool joins_truths(const Node& node) const {
    constexpr Interval kTruth{0, 1};
    return (node.operation == Operation::bit_and || node.operation == Operation::bit_or) &&
           kTruth.contains(intervals_[node.of[0]]) && kTruth.contains(intervals_[node.of[1]]);
  }

  // On two operands of the case.
  bool is_float_arithmetic(const Node& node) const {
    return node.operation >= Operation::fadd && node.operation <= Operation::fdiv &&
           program_[node.of[0]].operation == Operation::element &&
           program_[node.of[1]].operation == Operation::element;
  }

  const Program& program_;
  std::vector<Interval> intervals_;
  Site site_{};
  std::vector<Mutant> mutants_;
};

}  // namespace

bool is_rounding(const Node& node) {
  return node.operation == Operation::round_shift || node.operation == Operation::round_divide ||
         node.operation == Operation::to_integer;
}

std::vector<Site> sites_of(const Program& program) {
  std::vector<NodeId> step_of(program.nodes.size(), kNoNode);
  std::vector<Site> sites;
  for (NodeId id = program.result; id >= 0; --id) {
    const Node& node = program[id];
    if (node.operation == Operation::step) step_of[id] = id;
    const NodeId step = step_of[id];
    const bool is_seen =
        node.of[0] == kNoNode || (step != kNoNode && (program[step].formula.empty() || id == step ||
                                                      id == program.behind(step)));
    if (is_seen) sites.push_back({id, step == kNoNode ? program.result : step});
    for (const NodeId operand : node.of) {
      if (operand != kNoNode) step_of[operand] = step;
    }
  }
  std::ranges::reverse(sites);
  return sites;
}

std::vector<Mutant> delicate_mutants(const OpDescriptor& op, const Form& form) {
  std::vector<Mutant> all = Mutator(Computation(example_of(op, form)).program()).all();
  std::erase_if(
      all, [&](const Mutant& one) { return one.delicate_family.empty() || is_harmless(op, one); });
  return all;
}

std::vector<Mutant> mutants_of(const OpDescriptor& op) {
  std::vector<Mutant> all;
  for (const Form& form : op.declared->forms) {
    const Case example = example_of(op, form);
    std::vector<Mutant> own;
    for (const Output& output : op.declared->outputs)
      own = concatenate(own, Mutator(Computation(example, output.position).program()).all());
    for (Mutant& mutant : own) {
      if (is_harmless(op, mutant)) continue;
      const auto namesake = std::ranges::find(all, mutant.name, &Mutant::name);
      if (namesake == all.end()) {
        all.push_back(std::move(mutant));
        continue;
      }
      // One slip may be in another operation in each form, such as a clamp of floats.
      namesake->mutate = [first = namesake->mutate, second = mutant.mutate](const Program& right) {
        std::optional<Program> wrong = first(right);
        return wrong ? wrong : second(right);
      };
    }
  }
  return all;
}

}  // namespace assay::derived
