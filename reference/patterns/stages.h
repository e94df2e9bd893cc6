// A step of a layer with memory. Each output is a stage with a shape and sources of its own, and a
// stage may read a state as another stage has left it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "reference/frame/op.h"

namespace assay::frame {

struct Source {
  Input input;
  std::int64_t element;
};

// What one element of an output is made from.
struct Sources {
  std::vector<Source> single = {};
  std::vector<Source> folded = {};  // each is the first of `terms` neighbouring elements
  std::int64_t terms = 0;
};

struct Stage {
  Shape (*shape)(const Case& valid);
  Sources (*sources)(const Case& valid, std::int64_t lane);  // the last lane has the most terms

  // States that come before it. It reads each of them in place of the input that it replaces.
  std::vector<Output> after = {};
};

// One for each output, in their order.
std::shared_ptr<const Pattern> stages(std::vector<Stage> all);

}  // namespace assay::frame
