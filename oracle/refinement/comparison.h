// Two functions, run side by side on the same inputs, and what must hold for the second to refine
// the first.
#pragma once

#include <memory>

#include "oracle/terms/decider.h"
#include "reference/ir/execution.h"

namespace assay::ir {

enum class Symptom { undefined_behaviour, poison, wrong_value };

struct Obligation {
  Symptom symptom;
  std::size_t event;
  terms::Claim claim;
  // Unless it is about undefined behaviour: the element of one of the event's operands.
  std::size_t operand = 0;
  std::size_t lane = 0;
  Element original = {};
  Element result = {};
};

class Comparison {
 public:
  // Throws Unmodelled if the two cannot be compared, and terms::Graph::TooLarge.
  Comparison(const Operation& original, const Operation& result, int index_bits,
             bool contracts = false);

  // Whether the original has a rounding that its `contract` flags let it skip.
  bool could_contract() const { return !world_.unrounded.empty(); }

  // The same at one point. Every term is then a constant, so no rewrite of terms plays a part.
  std::unique_ptr<Comparison> replayed(terms::Valuation& point) const;

  // Runs both again. Each element of the result that is proved to refine one of the original is
  // replaced by that, so what follows it is the same on both sides. Only a proof then counts.
  void merge(const std::function<bool(const terms::Claim&, std::span<const Term> shared)>& proves);

  const Execution& before() const { return before_; }
  const Execution& after() const { return after_; }
  const Inputs& inputs() const { return inputs_; }
  int index_bits() const { return world_.index_bits; }
  bool is_uniform() const { return world_.is_uniform; }
  // Those that are not plainly met.
  const std::vector<Obligation>& obligations() const { return obligations_; }
  // The elements that both sides compute alike.
  std::vector<Term> shared_terms() const;

 private:
  Comparison(const Comparison& other, terms::Valuation& point);

  void run(const Amend& amend = nullptr);
  void oblige(std::size_t event, std::size_t operand);

  const Operation& original_;
  const Operation& result_;
  World world_;
  Inputs inputs_{world_};
  Execution before_;
  Execution after_;
  std::vector<Obligation> obligations_;
};

// Whether the op is what ends a function.
bool returns(const Event& event);

}  // namespace assay::ir
