#include "oracle/exact/excerpt.h"

#include <utility>

namespace assay::exact {

Excerpt::Excerpt(const Graph& from, std::span<const Term> originals, const Graph::IsLeaf& is_leaf) {
  const std::vector<Id> cone = from.cone(originals, is_leaf);
  copies_.reserve(cone.size());
  for (const Id id : cone) {
    const Node& node = from[id];
    if (node.kind == Kind::variable || (node.kind != Kind::constant && is_leaf && is_leaf(id))) {
      variables.emplace_back((copies_[id] = graph.variable(node.range)).id(), id);
    } else {
      copies_[id] = remake(node, copies_);
    }
  }
  for (const Term& root : originals)
    roots.push_back(root.is_constant() ? root : copies_.at(root.id()));
}

std::string Excerpt::key() const {
  std::string key;
  const auto put = [&](const auto& plain) {
    key.append(reinterpret_cast<const char*>(&plain), sizeof plain);
  };
  put(graph.size());
  for (Id id = 0; std::cmp_less(id, graph.size()); ++id) {
    put(graph[id].kind);
    graph[id].of[0] == kNoId ? put(graph[id].range) : put(graph[id].of);
  }
  for (const Term& root : roots) root.is_constant() ? put(root.is(0) ? -2 : -1) : put(root.id());
  return key;
}

}  // namespace assay::exact
