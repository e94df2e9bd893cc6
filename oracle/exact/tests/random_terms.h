// Terms drawn at random, each beside the value that its operations have at one point.
#pragma once

#include <numeric>

#include "oracle/exact/samples.h"

namespace assay::exact {

class RandomTerms {
 public:
  struct Known {
    Term term;
    Value value;
  };

  explicit RandomTerms(std::uint64_t seed) : random_(seed, "terms") {
    for (const Interval& range :
         {Interval{0, 1}, {-1, 0}, {-31, 31}, signed_range(8), {0, 255}, signed_range(32)}) {
      const Known& variable =
          all.emplace_back(Known{graph.variable(range), draw_from(random_, range)});
      at[variable.term.id()] = variable.value;
    }
    while (all.size() < 60) {
      try {
        add_one();
      } catch (const TooLarge&) {
        continue;
      }
    }
  }

  Point point() const {
    Point values(graph.size());
    for (const auto& [id, value] : at) values[id] = value;
    std::vector<Id> nodes(graph.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    evaluate(graph, nodes, values);
    return values;
  }

  Graph graph;
  Assignment at;
  std::vector<Known> all;

 private:
  static Known constant(Value value) { return {value, value}; }

  // Mostly a recent one, so that the forms that the rules look for come up.
  Known operand() {
    if (random_.one_in(4))
      return constant(random_.pick({-2, -1, 0, 1, 2, 3, 7, 8, 31, 255, 256, 65535, 65536}));
    return all[all.size() - 1 - random_.below(random_.one_in(2) ? 3 : all.size())];
  }

  // The value is worked out from the operands' values, so no rule has a part in it.
  Known apply(Kind kind, const Known& a, const Known& b, const Known& c = constant(0)) {
    range_of(kind, {a.value, a.value}, {b.value, b.value}, {});
    return all.emplace_back(
        Known{make(kind, a.term, b.term, c.term), value_of(kind, a.value, b.value, c.value)});
  }

  void add_one() {
    const std::array variables{all[0], all[2], all[5]};
    const auto& [bit, count, wide] = variables;
    const auto kind = static_cast<Kind>(
        random_.between(static_cast<int>(Kind::add), static_cast<int>(Kind::select) + 4));
    const Known a = operand();
    const Known b = operand();
    if (kind == Kind::quotient) {
      apply(kind, a, constant(random_.between(1, 9)));
    } else if (kind == Kind::wrap) {
      apply(kind, a, constant(random_.pick({1, 4, 8, 16, 32, 64})));
    } else if (kind == Kind::select) {
      const Known c = operand();
      const Known truth = random_.one_in(2) ? apply(Kind::less, a, b) : apply(Kind::equal, c, b);
      const Known negated = apply(Kind::bit_xor, truth, constant(1));
      const Known inner = apply(kind, truth, random_.pick({a, b, c}), b);
      apply(kind, random_.pick({truth, negated}), random_.pick({a, b, inner}),
            random_.pick({a, c, inner}));
    } else if (static_cast<int>(kind) == static_cast<int>(Kind::select) + 1) {
      const Known power = apply(Kind::shift_left, constant(1), a);
      apply(Kind::multiply, b, apply(Kind::wrap, power, constant(random_.pick({1, 8, 32, 64}))));
    } else if (static_cast<int>(kind) == static_cast<int>(Kind::select) + 2) {
      const Known first = apply(Kind::multiply, a, wide);
      const Known second = apply(Kind::multiply, b, wide);
      apply(Kind::select, apply(Kind::equal, random_.pick({a, b}), constant(0)), b,
            apply(Kind::add, b, first));
      apply(Kind::add, first, random_.one_in(2) ? second : apply(Kind::add, second, a));
    } else if (static_cast<int>(kind) == static_cast<int>(Kind::select) + 3) {
      apply(Kind::multiply, b, apply(Kind::select, bit, apply(Kind::shift_left, a, count), a));
    } else if (kind > Kind::select) {
      const Known truth = apply(Kind::less, constant(0), a);
      apply(Kind::select, truth, constant(0),
            apply(Kind::multiply, a, constant(random_.pick({-1, 1}))));
    } else {
      apply(kind, a, b);
    }
  }

  Random random_;
};

}  // namespace assay::exact
