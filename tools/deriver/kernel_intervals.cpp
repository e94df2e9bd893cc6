#include "tools/deriver/kernel_intervals.h"

#include <algorithm>

#include "reference/lane/integers.h"
#include "reference/lane/intervals.h"
#include "tools/deriver/idioms.h"

namespace assay::derive {
using namespace frame;
namespace {

constexpr Value kMostTerms = kMaxTensorBytes;

Interval of_leaf_or_operation(const Program& program, const Node& node,
                              const std::vector<Interval>& before) {
  switch (node.operation) {
    case Operation::constant: return {node.value, node.value};
    case Operation::parameter: return program.parameters[node.source].range;
    case Operation::element:
    case Operation::term: return range_of(node.type);
    case Operation::inside: return {0, 1};
    case Operation::position:
    case Operation::count: return {0, kMostTerms};
    default: return interval_of(program, node, before, kMostTerms);
  }
}

}  // namespace

std::vector<Interval> intervals_for_a_kernel(const Program& program) {
  std::vector<Interval> all(program.nodes.size(), range_of(kExact));
  const auto narrow = [&](NodeId id, const Interval& to) {
    all[id] = {std::max(all[id].low, to.low), std::min(all[id].high, to.high)};
  };
  for (NodeId id = 0; id < program.size(); ++id) {
    if (program[id].operation == Operation::fits)
      narrow(program.behind(id), range_of(program[id].type));
    for (const NodeId factor : int32_factors_at(program, id))
      narrow(program.behind(factor), range_of(kI32));
  }
  for (NodeId id = 0; id < program.size(); ++id)
    narrow(id, of_leaf_or_operation(program, program[id], all));
  return all;
}

}  // namespace assay::derive
