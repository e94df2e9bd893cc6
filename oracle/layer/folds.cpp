#include "oracle/layer/folds.h"

#include <algorithm>

namespace assay::layer {
namespace {

using exact::Id;
using exact::Kind;

// What it is the greatest of, rising.
std::vector<Id> candidates_in(const Term& greatest) {
  const exact::Graph& graph = *greatest.graph();
  std::vector<Id> found;
  std::vector<Id> waiting{greatest.id()};
  constexpr std::size_t kMostCandidates = 1 << 16;
  while (!waiting.empty()) {
    const Id id = waiting.back();
    waiting.pop_back();
    if (graph[id].kind == Kind::max && found.size() < kMostCandidates) {
      waiting.insert(waiting.end(), {graph[id].of[0], graph[id].of[1]});
    } else {
      found.push_back(id);
    }
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace

FoldVariables::FoldVariables(exact::Graph& graph, const std::vector<Fold>& folds) : graph_(graph) {
  for (const Fold& fold : folds) fold.term.kind() == Kind::max ? add_window(fold) : add_sum(fold);
}

Term FoldVariables::variable_for(const Fold& fold) {
  const Term variable = graph_.variable(fold.range);
  folds_.emplace(variable.id(), fold);
  return variable;
}

// A window that lies wholly in the padding leaves just the bias, which a kernel may still come to
// by a long sum.
void FoldVariables::add_sum(const Fold& fold) {
  if (sum_that_is(fold.term)) return;
  const Term in_short = has_operands(fold.term.kind()) ? variable_for(fold) : fold.term;
  sums_.emplace(fingerprints_.of(fold.term), Sum{fold.term, in_short});
}

void FoldVariables::add_window(const Fold& fold) {
  const std::vector<Id> elements = candidates_in(fold.term);
  const auto [first, last] = windows_.equal_range(elements.back());
  if (std::none_of(first, last, [&](const auto& one) { return one.second.elements == elements; }))
    windows_.emplace(elements.back(), Window{elements, variable_for(fold)});
}

// A wrapped term is that sum if it is so in the bits that it keeps.
std::optional<Term> FoldVariables::sum_that_is(const Term& term) {
  std::optional<int> width;
  if (term.kind() == Kind::wrap) width = static_cast<int>(term.operand(1).number());
  const auto [first, last] = sums_.equal_range(fingerprints_.of(term));
  for (auto one = first; one != last; ++one) {
    if (are_one_polynomial(term, one->second.whole, width)) return one->second.in_short;
  }
  return std::nullopt;
}

std::optional<Term> FoldVariables::with_a_window(const Term& greatest) {
  const std::vector<Id> own = candidates_in(greatest);
  const Window* largest = nullptr;
  for (const Id id : own) {
    const auto [first, last] = windows_.equal_range(id);
    for (auto one = first; one != last; ++one) {
      const Window& window = one->second;
      if (std::ranges::includes(own, window.elements) &&
          (!largest || window.elements.size() > largest->elements.size()))
        largest = &window;
    }
  }
  if (!largest) return std::nullopt;
  Term result = largest->variable;
  for (const Id id : own) {
    if (!std::ranges::binary_search(largest->elements, id)) result = max(result, placed_.at(id));
  }
  return result;
}

Term FoldVariables::in(const Term& term) {
  if (term.is_constant() || (sums_.empty() && windows_.empty())) return term;
  std::map<Id, Term> sums;
  const auto is_leaf = [&](Id id) {
    if (placed_.contains(id)) return true;
    const std::optional<Term> sum = sum_that_is(graph_.at(id));
    return sum && sums.emplace(id, *sum).second;
  };
  for (const Id id : graph_.cone(term, is_leaf)) {
    if (placed_.contains(id)) continue;
    const exact::Node node = graph_[id];
    std::optional<Term> own;
    if (const auto sum = sums.find(id); sum != sums.end()) {
      own = node.kind == Kind::wrap ? make(Kind::wrap, sum->second, graph_.at(node.of[1]))
                                    : sum->second;
    } else if (node.kind == Kind::max && !windows_.empty()) {
      own = with_a_window(graph_.at(id));
    }
    placed_[id] = own ? *own : graph_.remade(id, placed_);
  }
  return placed_.at(term.id());
}

}  // namespace assay::layer
