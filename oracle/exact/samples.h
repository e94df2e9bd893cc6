// Points at which some facts hold. They refute most wrong claims, and suggest which terms are
// equal.
#pragma once

#include "oracle/exact/circuit.h"
#include "oracle/exact/meaning.h"
#include "reference/random/random.h"

namespace assay::exact {

// Often an end of the range or a power of two, and as often small as large.
Value draw_from(Random& random, const Interval& range);

class Samples {
 public:
  // The last of the truths is a goal, and the others are facts. Each point has every node that the
  // graph has now.
  Samples(const Graph& graph, std::vector<Term> truths);

  // Draws new points, and variations of those that it has. The pinned variables keep their values.
  void draw(std::size_t wanted, const Assignment& pinned = {});

  // Whether these values give some equality a truth that it has at no point so far.
  bool turns_a_condition(const Assignment& values) const;

  const std::vector<Point>& points() const { return points_; }
  // The first point at which the goal was false.
  const std::optional<Assignment>& counterexample() const { return counterexample_; }

 private:
  const Graph& graph_;
  std::vector<Term> truths_;
  std::vector<Id> nodes_;
  std::vector<Id> variables_;
  Random random_{0, "samples"};
  std::vector<Point> points_;
  std::optional<Assignment> counterexample_;
};

}  // namespace assay::exact
