// Post-dominators, by the iteration of Cooper, Harvey and Kennedy.
#include "conformance/machine/joins.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace assay::machine {
namespace {

using Edges = std::vector<std::vector<int>>;

// The last node is the exit.
Edges successors_in(const llvm_ir::Global& function) {
  Edges successors;
  for (const llvm_ir::Block& block : function.blocks) {
    std::vector<int>& own = successors.emplace_back();
    for (const std::int64_t next : block.back().numbers) own.push_back(static_cast<int>(next));
    if (own.empty()) own.push_back(static_cast<int>(function.blocks.size()));
  }
  successors.emplace_back();
  return successors;
}

// Those that lead to the exit, in the post-order of a search backward from it.
std::vector<int> order_from_the_exit(const Edges& successors) {
  Edges predecessors(successors.size());
  for (int node = 0; node < std::ssize(successors); ++node) {
    for (const int next : successors[node]) predecessors[next].push_back(node);
  }
  std::vector<int> order;
  std::vector<bool> is_seen(successors.size());
  for (std::vector path{static_cast<int>(successors.size()) - 1}; !path.empty();) {
    std::vector<int>& left = predecessors[path.back()];
    if (left.empty()) {
      order.push_back(path.back());
      path.pop_back();
      continue;
    }
    if (!is_seen[left.back()]) path.push_back(left.back());
    is_seen[left.back()] = true;
    left.pop_back();
  }
  return order;
}

}  // namespace

std::vector<int> joins_of(const llvm_ir::Global& function) {
  const Edges successors = successors_in(function);
  const std::vector<int> order = order_from_the_exit(successors);
  const int exit = order.back();
  std::vector<std::size_t> rank(successors.size());
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  std::vector joins(successors.size(), kExit);
  joins[exit] = exit;
  const auto common = [&](int a, int b) {
    while (a != b) rank[a] < rank[b] ? a = joins[a] : b = joins[b];
    return a;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const int node : order | std::views::reverse | std::views::drop(1)) {
      int join = kExit;
      for (const int next : successors[node]) {
        if (joins[next] != kExit) join = join == kExit ? next : common(join, next);
      }
      has_changed |= std::exchange(joins[node], join) != join;
    }
  }
  std::ranges::replace(joins, exit, kExit);
  return joins;
}

}  // namespace assay::machine
