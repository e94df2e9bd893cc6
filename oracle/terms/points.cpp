#include "oracle/terms/points.h"

#include <algorithm>

#include "reference/random/random.h"

namespace assay::terms {
namespace {

int bits_in_all(const Trial& trial) {
  int bits = 0;
  for (const Term variable : trial.variables()) bits = std::min(bits + variable.width(), 1000);
  return bits;
}

Bits one_in(const FloatFormat& format) { return nearest_code(format, {false, 1, 0}).value_or(0); }

class Sampler {
 public:
  explicit Sampler(const Trial& trial) : variables_(trial.variables()) {
    const Graph& graph = variables_.at(0).graph();
    for (const TermId id : trial.cone()) {
      const Node& node = graph[id];
      if (node.kind != Kind::constant || node.width == 1) continue;
      constants_.push_back(low_bits_of(graph.value_of(node)));
    }
  }

  // A pure function of its arguments.
  Bits at(std::size_t position, std::uint64_t point) const {
    const Term term = variables_[position];
    const Variable& variable = term.graph().variable_of(term.node());
    Random of_the_point(point, "");
    const std::uint64_t mood = of_the_point.below(8);
    // Some points give every variable the same draw.
    Random random(point << 20 | (mood == 0 ? 0 : position % (1 << 20)), "v");
    if (variable.is_rare) return mood == 1 && random.one_in(2) ? 1 : 0;
    if (variable.format && random.one_in(2)) return special_float(random, *variable.format);
    const int width = std::min(term.width(), 128);
    const auto small = static_cast<Bits>(random.between(-1, 1));
    switch (mood < 4 && mood > 1 ? mood - 2 : random.below(8)) {
      case 0: return random.between(-4, 9);
      case 1: return random.between(1, 70);
      case 2: return (Bits{1} << (width - 1)) + small;
      case 3: return (Bits{1} << random.below(width)) + small;
      case 4: return small - (Bits{1} << random.below(width));
      case 5:
        if (!constants_.empty()) return random.pick(constants_) + small;
        [[fallthrough]];
      default: {
        const Bits high = Bits{random.next()} << 64;
        return high | random.next();
      }
    }
  }

 private:
  static Bits special_float(Random& random, const FloatFormat& format) {
    const Bits sign = random.one_in(2) ? format.sign_mask() : 0;
    const Bits unit = Bits{1} << format.exponent_position();
    const Bits base =
        random.pick({Bits{0}, unit, one_in(format), format.magnitude_mask() + 1 - unit});
    const Bits half = Bits{1} << random.below(format.fraction_bits + 1);
    return sign ^
           (base + random.pick({Bits{0}, Bits{0}, Bits{1}, ~Bits{0}, half, half + unit, 3 * half}));
  }

  const std::vector<Term>& variables_;
  std::vector<Bits> constants_;
};

}  // namespace

std::uint64_t cost_of_all_points(const Trial& trial) {
  const int bits = bits_in_all(trial);
  return bits > 32 ? UINT64_MAX : trial.cost() << bits;
}

std::optional<Assignment> search_all_points(const Trial& trial) {
  std::vector<int> places{0};
  for (const Term variable : trial.variables()) places.push_back(places.back() + variable.width());
  return trial.first_where_false(
      std::uint64_t{1} << places.back(),
      [&](std::size_t variable, std::uint64_t first, std::span<Bits> values) {
        for (Bits& value : values) value = first++ >> places[variable];
      });
}

std::optional<Assignment> search_samples(const Trial& trial, std::uint64_t count) {
  const Sampler sampler(trial);
  return trial.first_where_false(
      count, [&](std::size_t variable, std::uint64_t first, std::span<Bits> values) {
        for (Bits& value : values) value = sampler.at(variable, first++);
      });
}

Assignment plainest(Term claim, Assignment point) {
  constexpr std::size_t kMostWork = 200'000;
  if (claim.is_constant()) return point;
  Graph& graph = claim.graph();
  const std::size_t size = graph.cone(claim).size();
  std::size_t work = 0;
  for (auto& [id, value] : point) {
    const Term variable(graph, id);
    const FloatFormat* format = graph.variable_of(variable.node()).format;
    const Number found = value;
    const Number mask = all_ones(variable.width());
    const Number sign = mask / 2 + 1;
    const Number one = format ? number_of(one_in(*format)) : 1;
    std::vector<Number> plainer{0, one, format ? Number(one | sign) : mask, 2 & mask};
    for (int bits = 2; bits < variable.width() && !format; bits *= 2) {
      plainer.emplace_back(Number(1) << bits);
      plainer.emplace_back(found & all_ones(bits));
    }
    plainer.push_back(sign);
    for (const Number& other : plainer) {
      if (other == found) break;
      work += size;
      if (work > kMostWork) break;
      value = other;
      if (!Valuation(point).holds(claim)) break;
      value = found;
    }
  }
  return point;
}

}  // namespace assay::terms
