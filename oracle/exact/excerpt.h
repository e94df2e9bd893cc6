// Some terms of a graph, copied into one of their own. Excerpts of the same form have the same key,
// so one answer serves every element of a layer.
#pragma once

#include <string>

#include "oracle/exact/term.h"

namespace assay::exact {

class Excerpt {
 public:
  // Each leaf becomes a variable with its range.
  Excerpt(const Graph& from, std::span<const Term> originals, const Graph::IsLeaf& is_leaf = {});

  // What a node that the roots depend on has become.
  const Replacements& copies() const { return copies_; }
  std::string key() const;

  Graph graph;
  std::vector<Term> roots;
  std::vector<std::pair<Id, Id>> variables;  // here, and where they came from

 private:
  Replacements copies_;
};

}  // namespace assay::exact
