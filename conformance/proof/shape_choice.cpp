#include "conformance/proof/shape_choice.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <queue>

#include "vectors/cases/generators.h"
#include "vectors/factors/factor.h"

namespace assay {
namespace {

constexpr std::size_t kFewShapes = 64;
constexpr std::size_t kMostShapes = 600;
// To set a proof up costs about as much as this many terms of a sum.
constexpr std::uint64_t kWorkOfAnyShape = 600;
constexpr std::uint64_t kWorkForParts = 1'000'000;
constexpr std::uint64_t kWorkForClasses = 400'000;
constexpr std::uint64_t kWorkForClassesInParts = 1'000'000;
constexpr std::uint64_t kWorkForPairs = 300'000;

constexpr std::size_t kMostClasses = 512;
using Classes = std::bitset<kMostClasses>;

// Loops take 2, 4, 8 or 16 at a time, and then a tail.
std::int64_t class_of_a_count(std::int64_t count) {
  return count <= 17 ? count : 32 + count % 4 + (count % 16 == 0 ? 4 : 0) + (count > 32 ? 8 : 0);
}

// Each is a class of one property, and unique to that property.
Integers classes_of(const Case& test) {
  Integers values;
  if (const auto& factors = generators_of(*test.op).factors) {
    for (const Factor& factor : factors->all) {
      if (factor.kind == Factor::hidden) continue;
      values.push_back(static_cast<std::int64_t>(factor.band_of(factor.of(test)).value_or(99)));
    }
  }
  for (const Feature& feature : test.op->features) {
    if (!feature.name.ends_with("ratio"))
      values.push_back(std::clamp<std::int64_t>(feature.of(test), 0, 5));
  }
  const Shape result = frame::result_shape(test);
  values.push_back(class_of_a_count(static_cast<std::int64_t>(element_count(result))));
  values.push_back(class_of_a_count(result.empty() ? 1 : result.back()));
  // A narrow accumulator needs a long sum.
  values.push_back(
      static_cast<std::int64_t>(std::bit_width(frame::layout_of(test, 0)->most_terms)));
  for (std::size_t i = 0; i < 2; ++i) {
    const Tensor* x = test.input(i);
    values.push_back(x && x->rank() > 0 ? class_of_a_count(x->shape().back()) : 1);
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += static_cast<std::int64_t>(i) << 8;
  return values;
}

// A shape is wanted for bringing one of its `columns` to one of its `rows` for the first time.
struct Offer {
  std::vector<std::size_t> rows;
  Classes columns;
};

// Steps that the same shapes take are one part. Returns the parts of each shape.
std::vector<std::vector<std::size_t>> parts_in(const std::vector<Route>& routes) {
  std::map<std::size_t, std::vector<std::size_t>> takers;
  for (std::size_t shape = 0; shape < routes.size(); ++shape) {
    for (const std::size_t step : routes[shape].steps) takers[step].push_back(shape);
  }
  std::set<std::vector<std::size_t>> distinct;
  std::vector<std::vector<std::size_t>> parts(routes.size());
  for (const auto& [step, shapes] : takers) {
    if (!distinct.insert(shapes).second) continue;
    for (const std::size_t shape : shapes) parts[shape].push_back(distinct.size());
  }
  return parts;
}

class Choice {
 public:
  explicit Choice(const std::vector<ShapeToProve>& shapes) : shapes_(shapes) {}

  // Again and again, it takes the shape that brings the most for its work. What a shape brings can
  // only fall, so one that is still first after a recount is the best.
  void add(const std::vector<Offer>& offers, std::uint64_t work) {
    std::map<std::size_t, Classes> met;
    const auto take = [&](std::size_t shape) {
      chosen_.insert(shape);
      for (const std::size_t row : offers[shape].rows) met[row] |= offers[shape].columns;
    };
    const auto worth_of = [&](std::size_t shape) {
      std::uint64_t news = 0;
      for (const std::size_t row : offers[shape].rows)
        news += (offers[shape].columns & ~met[row]).count();
      return std::pair((news << 32) / (shapes_[shape].work + kWorkOfAnyShape), shape);
    };
    for (const std::size_t shape : std::set(chosen_)) take(shape);
    std::priority_queue<std::pair<std::uint64_t, std::size_t>> queue;
    for (std::size_t shape = 0; shape < shapes_.size(); ++shape) queue.push(worth_of(shape));
    while (!queue.empty() && chosen_.size() < kMostShapes) {
      const auto best = worth_of(queue.top().second);
      queue.pop();
      if (best.first == 0 || shapes_[best.second].work > work) continue;
      if (!queue.empty() && best < queue.top()) {
        queue.push(best);
        continue;
      }
      take(best.second);
      work -= shapes_[best.second].work;
    }
  }

  std::vector<ShapeToProve> shapes() const {
    std::vector<ShapeToProve> kept;
    for (const std::size_t i : chosen_) kept.push_back(shapes_[i]);
    return kept;
  }

 private:
  const std::vector<ShapeToProve>& shapes_;
  std::set<std::size_t> chosen_;
};

}  // namespace

bool needs_a_choice(const std::vector<ShapeToProve>& shapes) {
  return shapes.size() > kFewShapes || work_of(shapes) > kWorkForClasses;
}

std::vector<ShapeToProve> choose_shapes(const std::vector<ShapeToProve>& shapes,
                                        const std::vector<Route>& routes) {
  const std::vector<std::vector<std::size_t>> parts = parts_in(routes);
  std::map<std::int64_t, std::size_t> numbers;
  std::vector<Offer> of_parts;
  std::vector<Offer> of_classes;
  std::vector<Offer> of_classes_in_parts;
  std::vector<Offer> of_pairs;
  for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
    Offer pairs;
    const Case& test = shapes[shape].golden->test;
    for (const std::int64_t one : routes[shape].is_excluded ? Integers() : classes_of(test)) {
      pairs.rows.push_back(numbers.try_emplace(one, numbers.size()).first->second);
      pairs.columns.set(pairs.rows.back());
    }
    of_parts.push_back({parts[shape], 1});
    of_classes.push_back({pairs.rows, 1});
    of_classes_in_parts.push_back({parts[shape], pairs.columns});
    of_pairs.push_back(std::move(pairs));
  }
  Choice choice(shapes);
  choice.add(of_parts, kWorkForParts);
  choice.add(of_classes, kWorkForClasses);
  choice.add(of_classes_in_parts, kWorkForClassesInParts);
  choice.add(of_pairs, kWorkForPairs);
  return choice.shapes();
}

}  // namespace assay
