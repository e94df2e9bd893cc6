// Inputs on which a function and its rewrite differ, with all that both compute from them.
#pragma once

#include "oracle/refinement/comparison.h"

namespace assay::ir {

struct TracedValue {
  // Long ones are cut short.
  std::string text() const;

  Value value;
  std::vector<std::optional<terms::Number>> elements;  // nothing is poison; one may stand for all
};

struct TraceLine {
  std::string code;  // an op, or the declaration of an argument
  bool is_input;
  std::vector<TracedValue> values;
  std::string_view undefined = {};  // why nothing after it has a meaning
};

struct Counterexample {
  // "at %x = 1: result 0 is 2, and becomes 3"
  std::string summary() const;

  Symptom symptom;
  std::string difference;
  std::vector<TraceLine> before;
  std::vector<TraceLine> after;
};

// For a comparison that was replayed, and an obligation of it that is broken.
Counterexample counterexample_of(const Comparison& replay, const Obligation& broken);

}  // namespace assay::ir
