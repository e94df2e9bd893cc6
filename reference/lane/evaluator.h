// Runs a program on a few hundred elements at a time, one operation after another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "reference/lane/layout.h"
#include "reference/lane/program.h"

namespace assay::frame {

// The values of the nodes at some neighbouring elements of the output.
struct Batch {
  Value at(NodeId node, std::size_t i) const {
    const std::size_t cell = column[node] * pitch + i;
    return narrow ? narrow[cell] : wide[cell];
  }

  // Writes the node's values to their elements of y.
  void store(NodeId node, Tensor& y) const;

  std::size_t first;
  std::size_t size;

  std::span<const NodeId> column;
  std::size_t pitch;
  const std::int64_t* narrow = nullptr;
  const Value* wide = nullptr;
};

// Throws Error if the folds would take minutes.
void limit_work(const Layout& layout);

// Visits all elements in order. A batch holds the wanted nodes and those that they depend on, but
// for what lies inside a fold.
void for_each_batch(const Program& program, const Layout& layout, const std::vector<NodeId>& wanted,
                    const std::function<void(const Batch&)>& visit);

// Every node's value at one element, and for each fold the values that it folds.
struct Snapshot {
  std::vector<Value> values;
  std::vector<std::vector<Value>> terms;
};

Snapshot snapshot(const Program& program, const Layout& layout, std::size_t lane);

// Whether some value leaves the type that `fits` gives it, at some element.
bool overflows(const Program& program, const Layout& layout);

}  // namespace assay::frame
