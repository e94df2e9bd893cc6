// Decides whether one function refines another: wherever the original has no undefined behaviour,
// the result has none, and gives the same value for each that is not poison.
#pragma once

#include <functional>

#include "oracle/affine/prover.h"
#include "oracle/refinement/counterexample.h"

namespace assay::ir {

struct Refinement {
  // A disputed one is refuted only under a choice that MLIR's documents leave open.
  enum class Verdict { proved, disputed, unknown, refuted, too_large };

  Verdict verdict;
  std::string reason = {};  // how it was proved, why it is unknown or too large, or the choice
  std::optional<Counterexample> counterexample = {};
  Words assumptions = {};  // of a proof
};

struct RefinerOptions {
  static constexpr unsigned kDefaultWork = 4'000'000;

  unsigned work = kDefaultWork;  // Z3's resource units, for each query
  // Without it, index has 64 bits, and a fault that 32 would not show is disputed.
  std::optional<int> index_bits = {};
  QueryLog log = {};
  // Whether an op that is not modelled may give any value, and shows its operands to the world.
  // What is seen of any other such op never refutes.
  std::function<bool(const Operation& op)> is_external = [](const Operation&) { return false; };
};

// Use one for many functions, from one thread.
class Refiner {
 public:
  explicit Refiner(RefinerOptions options = {});

  Refinement decide(const Operation& original, const Operation& result);

 private:
  Refinement decide(const Operation& original, const Operation& result, int index_bits);
  // Nothing if a claim was neither proved nor refuted with that effort.
  std::optional<Refinement> decide(const Comparison& both, terms::Effort effort);
  terms::Answer settle(const Obligation& one, std::span<const Term> shared, terms::Effort effort);
  Refinement refute(const Comparison& both, const Obligation& broken, terms::Assignment point);
  // Empty if the point shows a fault whatever the ops that are not modelled do.
  std::string why_in_doubt(const Comparison& both, const Obligation& broken, Term is_wrong,
                           terms::Valuation& point);

  RefinerOptions options_;
  terms::Decider decider_;
  affine::Prover maps_;
};

}  // namespace assay::ir
