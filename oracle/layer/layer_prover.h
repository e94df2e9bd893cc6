// Decides goals about one layer, for all of its unknowns.
#pragma once

#include "oracle/exact/decider.h"
#include "oracle/layer/folds.h"

namespace assay::layer {

struct Outcome {
  Proof verdict;
  exact::Point counterexample = {};  // with a value for every unknown
};

class LayerProver {
 public:
  // All three must outlive this.
  LayerProver(exact::Graph& graph, const Unknowns& unknowns, exact::Decider& decider);

  const Specification& specification() const { return specification_; }
  // Everything that a counterexample must keep.
  const std::vector<Term>& facts() const { return facts_; }

  // `expected` is the reference's side of the goal, if it has one.
  Outcome decide(const Term& goal, const std::optional<Term>& expected = {});

  // Whether no legal point has the assumptions. False proves nothing.
  bool is_vacuous();

 private:
  struct Reading {
    Term term;
    std::vector<exact::Id> variables;
  };

  std::vector<Term> facts_about(std::vector<Term> terms) const;
  Term element_behind(const Term& term);
  exact::Answer ask(const Term& goal, const std::optional<Term>& expected = {});
  Outcome search(const Term& goal, const exact::Answer& first);

  exact::Graph& graph_;
  const Unknowns& unknowns_;
  exact::Decider& decider_;
  Specification specification_;
  FoldVariables folds_;
  std::vector<Term> facts_;
  std::unordered_set<exact::Id> parameters_;
  std::unordered_set<exact::Id> steps_;
  // A fact on parameters alone is listed under each, and any other under its last variable.
  std::unordered_multimap<exact::Id, Reading> by_variable_;
  std::unordered_multimap<exact::Id, Reading> elements_;  // by their last variable
};

}  // namespace assay::layer
