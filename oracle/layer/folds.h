// Puts one variable in the place of each of the reference's folds, wherever either side computes
// it. What is left of an element is small, and has the same form as the other elements.
#pragma once

#include <unordered_map>

#include "oracle/exact/polynomial.h"
#include "oracle/layer/specification.h"

namespace assay::layer {

class FoldVariables {
 public:
  FoldVariables(exact::Graph& graph, const std::vector<Fold>& folds);

  // It has the term's value where the facts hold and each variable has its fold's.
  Term in(const Term& term);

  // By their variables.
  const std::map<exact::Id, Fold>& all() const { return folds_; }

 private:
  struct Sum {
    Term whole;
    Term in_short;
  };
  struct Window {
    std::vector<exact::Id> elements;  // rising
    Term variable;
  };

  void add_sum(const Fold& fold);
  void add_window(const Fold& fold);
  Term variable_for(const Fold& fold);
  std::optional<Term> sum_that_is(const Term& term);
  std::optional<Term> with_a_window(const Term& greatest);

  exact::Graph& graph_;
  std::map<exact::Id, Fold> folds_;
  exact::Fingerprints fingerprints_;
  std::unordered_multimap<std::uint32_t, Sum> sums_;
  std::unordered_multimap<exact::Id, Window> windows_;  // by their last element
  exact::Replacements placed_;
};

}  // namespace assay::layer
