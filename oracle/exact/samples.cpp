#include "oracle/exact/samples.h"

#include <numeric>

namespace assay::exact {

Value draw_from(Random& random, const Interval& range) {
  const Bits upper = random.next();
  const Bits any = upper << 64 | random.next();
  const auto size = static_cast<Bits>(range.high) - static_cast<Bits>(range.low) + 1;
  const auto bits = static_cast<int>(random.below(std::min(width_of(range), 126)));
  const Value sign = range.low < 0 && random.one_in(2) ? -1 : 1;
  const auto near = static_cast<Value>(any % 3) - 1;
  auto drawn = static_cast<Value>(static_cast<Bits>(range.low) + any % size);
  switch (random.below(10)) {
    case 0: return range.low;
    case 1: return range.high;
    case 2: drawn = sign * power_of_two(bits) + near; break;
    case 3:
    case 4:
    case 5: drawn = sign * static_cast<Value>(any % (Bits{2} << bits)); break;
    default: break;
  }
  return std::clamp(drawn, range.low, range.high);
}

Samples::Samples(const Graph& graph, std::vector<Term> truths)
    : graph_(graph), truths_(std::move(truths)), nodes_(graph.size()) {
  std::iota(nodes_.begin(), nodes_.end(), 0);
  for (const Id id : nodes_) {
    if (graph[id].kind == Kind::variable) variables_.push_back(id);
  }
}

bool Samples::turns_a_condition(const Assignment& values) const {
  if (points_.empty()) return false;
  Point point = points_[0];
  for (const auto& [id, value] : values) point[id] = value;
  evaluate(graph_, nodes_, point);
  return std::ranges::any_of(nodes_, [&](Id id) {
    const auto has_it = [&](const Point& other) { return other[id] == point[id]; };
    return graph_[id].kind == Kind::equal && std::ranges::none_of(points_, has_it);
  });
}

void Samples::draw(std::size_t wanted, const Assignment& pinned) {
  constexpr std::size_t kTriesAPoint = 24;
  const std::size_t first = points_.size();
  Point point(nodes_.size());
  for (std::size_t tries = wanted * kTriesAPoint;
       tries > 0 && points_.size() < first + wanted && !counterexample_; --tries) {
    const bool is_a_variation = !points_.empty() && !random_.one_in(3);
    if (is_a_variation) point = random_.pick(points_);
    for (const Id id : variables_) {
      if (!is_a_variation || random_.one_in(2)) point[id] = draw_from(random_, graph_[id].range);
    }
    for (const auto& [id, value] : pinned) point[id] = value;
    evaluate(graph_, nodes_, point);
    const auto holds = [&](const Term& truth) { return value_at(point, truth) != 0; };
    if (!std::all_of(truths_.begin(), truths_.end() - 1, holds)) continue;
    points_.push_back(point);
    if (holds(truths_.back())) continue;
    counterexample_.emplace();
    for (const Id id : variables_) (*counterexample_)[id] = point[id];
  }
}

}  // namespace assay::exact
