// Runs an open program on intervals, which hold every result that its freedoms allow.
#pragma once

#include <optional>
#include <vector>

#include "reference/core/expectation.h"
#include "reference/lane/evaluator.h"
#include "reference/lane/span.h"

namespace assay::frame {

class Encloser {
 public:
  // Both must outlive it. The program computes in f32.
  Encloser(const Program& program, const Layout& layout);

  // The least and the greatest f32 for element i of a batch that holds the program's result. They
  // are infinite where some order of the steps overflows.
  Span at(const Batch& batch, std::size_t i);
  // The same as a freedom. Nothing if only one value is right.
  std::optional<Freedom> freedom_at(const Batch& batch, std::size_t i);

 private:
  struct Fold {
    std::vector<NodeId> steps;  // those that change with the term
    std::size_t last_run = SIZE_MAX;
  };

  Span read(std::size_t input, std::int64_t source) const;
  OpenSum terms_of(NodeId id) const;
  void take_step(NodeId id);
  void add_up(NodeId id, std::size_t lane);

  const Program& program_;
  const Layout& layout_;
  std::vector<NodeId> due_;
  // By node.
  std::vector<Span> spans_;
  std::vector<OpenSum> sums_;
  std::vector<Fold> folds_;
  // By input.
  std::vector<const Tensor*> lows_;
  std::vector<const Tensor*> highs_;
  std::vector<Integers> terms_;
};

}  // namespace assay::frame
