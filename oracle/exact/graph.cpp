#include <bit>
#include <utility>

#include "oracle/exact/meaning.h"

namespace assay::exact {
namespace {

bool commutes(Kind kind) {
  using enum Kind;
  return kind == add || kind == multiply || kind == bit_and || kind == bit_or || kind == bit_xor ||
         kind == equal || kind == max || kind == min;
}

// A node keeps its operands in the order in which they first came, so that lanes look alike.
std::array<std::uint64_t, 3> identity_of(const Node& node) {
  if (node.kind == Kind::constant)
    return {static_cast<std::uint64_t>(node.range.low),
            static_cast<std::uint64_t>(node.range.low >> 64), 0};
  auto [a, b, c] = node.of;
  if (commutes(node.kind) && b < a) std::swap(a, b);
  return {static_cast<std::uint64_t>(a) << 32 | static_cast<std::uint32_t>(b),
          static_cast<std::uint64_t>(c), static_cast<std::uint64_t>(node.kind)};
}

}  // namespace

Id Graph::append(const Node& node) {
  if (nodes_.size() == kMostNodes) throw TooLarge();
  nodes_.push_back(node);
  return static_cast<Id>(nodes_.size() - 1);
}

Id& Graph::slot_for(const Node& node) {
  const std::array identity = identity_of(node);
  std::uint64_t hash = 0;
  for (const std::uint64_t word : identity) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  for (;; ++hash) {
    Id& slot = slots_[hash & (slots_.size() - 1)];
    if (slot == kNoId || identity_of(nodes_[slot]) == identity) return slot;
  }
}

Id Graph::intern(const Node& node) {
  if (2 * nodes_.size() > slots_.size()) {
    slots_.assign(std::bit_ceil(4 * nodes_.size()), kNoId);
    for (Id id = 0; id < std::ssize(nodes_); ++id) {
      if (nodes_[id].kind != Kind::variable) slot_for(nodes_[id]) = id;
    }
  }
  Id& slot = slot_for(node);
  if (slot == kNoId) slot = append(node);
  return slot;
}

Id Graph::id_of(const Term& term) {
  return term.is_constant() ? intern({.kind = Kind::constant, .range = term.range()}) : term.id();
}

Term Graph::at(Id id) {
  if (nodes_[id].kind == Kind::constant) return nodes_[id].range.low;
  Term term;
  term.graph_ = this;
  term.id_ = id;
  return term;
}

Term Graph::variable(const Interval& range) {
  return range.low == range.high ? range.low : at(append({.kind = Kind::variable, .range = range}));
}

Term Graph::node(Kind kind, const Term& a, const Term& b, const Term& c) {
  const Interval range = range_of(kind, a.range(), b.range(), c.range());
  if (range.low == range.high) return range.low;
  return at(intern({kind, {id_of(a), id_of(b), kind == Kind::select ? id_of(c) : kNoId}, range}));
}

Term Graph::remade(Id id, const Replacements& placed) {
  return nodes_[id].kind == Kind::variable ? at(id) : remake(nodes_[id], placed);
}

std::vector<Id> Graph::variables_in(std::span<const Term> roots) const {
  std::vector<Id> all = cone(roots);
  std::erase_if(all, [&](Id id) { return nodes_[id].kind != Kind::variable; });
  return all;
}

// A sum is a chain of many thousand nodes, so this keeps its own stack.
std::vector<Id> Graph::cone(std::span<const Term> roots, const IsLeaf& is_leaf) const {
  visits_.resize(nodes_.size());
  ++visit_;
  std::vector<Id> order;
  std::vector<std::pair<Id, std::size_t>> path;
  const auto enter = [&](Id id) {
    if (id == kNoId || std::exchange(visits_[id], visit_) == visit_) return;
    if (nodes_[id].of[0] == kNoId || (is_leaf && is_leaf(id))) {
      order.push_back(id);
    } else {
      path.emplace_back(id, 0);
    }
  };
  for (const Term& root : roots) {
    enter(root.id());
    while (!path.empty()) {
      auto& [id, next] = path.back();
      if (next < 3) {
        enter(nodes_[id].of[next++]);
      } else {
        order.push_back(id);
        path.pop_back();
      }
    }
  }
  return order;
}

bool is_a_product(const Graph& graph, Id id) {
  return graph[id].kind == Kind::multiply && graph[graph[id].of[1]].kind != Kind::constant;
}

Term remake(Node node, const Replacements& placed) {
  if (node.kind == Kind::constant) return node.range.low;
  return make(node.kind, placed.at(node.of[0]), placed.at(node.of[1]),
              node.kind == Kind::select ? placed.at(node.of[2]) : 0);
}

}  // namespace assay::exact
