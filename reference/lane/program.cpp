#include "reference/lane/program.h"

#include <algorithm>

#include "reference/core/text.h"

namespace assay::frame {

std::string Node::label() const {
  return text(prefix, prefix.empty() || name.empty() ? "" : " ", name);
}

NodeId Program::append(const Node& node, const std::array<NodeId, 3>& operands) {
  Scope scope = node.scope;
  for (const NodeId operand : operands) {
    if (operand != kNoNode) scope = std::max(scope, nodes[operand].scope);
  }
  Node& last = nodes.emplace_back(node);
  last.of = operands;
  last.scope = last.is_fold() ? Scope::element : scope;
  return size() - 1;
}

NodeId Program::behind(NodeId id) const {
  while (nodes[id].is_alias()) id = nodes[id].of[0];
  return id;
}

const Known* Program::find_parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &Known::name);
  return found == parameters.end() ? nullptr : &*found;
}

std::vector<bool> Program::needed_by(const std::vector<NodeId>& roots) const {
  std::vector<bool> needed(nodes.size());
  for (const NodeId root : roots) {
    if (root != kNoNode) needed[root] = true;
  }
  for (NodeId id = size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const NodeId operand : nodes[id].of) {
      if (operand != kNoNode) needed[operand] = true;
    }
  }
  return needed;
}

void Program::put_in_order() {
  std::vector<Node> ordered;
  ordered.reserve(nodes.size());
  std::vector<NodeId> moved(nodes.size(), kNoNode);
  const auto place = [&](const auto& self, NodeId& id) -> void {
    if (id == kNoNode) return;
    if (moved[id] == kNoNode) {
      std::array operands = nodes[id].of;
      for (NodeId& operand : operands) self(self, operand);
      moved[id] = static_cast<NodeId>(ordered.size());
      ordered.emplace_back(nodes[id]).of = operands;
    }
    id = moved[id];
  };
  for (NodeId* root : {&result, &poison, &any_nan, &either_sign, &alternative}) place(place, *root);
  nodes = std::move(ordered);
}

}  // namespace assay::frame
