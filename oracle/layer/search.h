// Looks for values of all of a layer's unknowns at which a goal is false and every fact holds.
#pragma once

#include <set>

#include "oracle/exact/circuit.h"
#include "oracle/layer/folds.h"
#include "reference/random/random.h"

namespace assay::layer {

class Search {
 public:
  Search(exact::Graph& graph, const Unknowns& unknowns, std::vector<Term> facts,
         const FoldVariables& folds, const Term& goal);

  // The hint may have values for the folds' variables too.
  std::optional<exact::Point> near(const exact::Assignment& hint, int most_tries);

  // The conditions in the goal that had one value at every point of the last search, each with
  // that value.
  std::vector<std::pair<Term, Value>> unvaried_conditions() const;

 private:
  void draw_parameters();
  void draw_elements();
  void steer(const Fold& fold, Value target, const exact::Assignment& hint);
  bool finds_one_at_an_edge(const exact::Assignment& hint);
  void set(const Term& variable, Value value);
  bool is_a_counterexample();

  exact::Graph& graph_;
  const Unknowns& unknowns_;
  std::vector<Term> facts_;
  const FoldVariables& folds_;
  Term goal_;
  std::vector<exact::Id> own_cone_;
  std::vector<exact::Id> whole_cone_;
  std::set<exact::Id> elements_;
  std::vector<const Fold*> own_folds_;
  std::vector<exact::Id> own_multipliers_;
  std::map<exact::Id, Value> unvaried_;
  bool has_a_legal_point_ = false;
  Random random_{0, "search"};
  exact::Point point_;
};

}  // namespace assay::layer
