// Changes to a function that has only known ops: toward a smaller one, or at random.
#pragma once

#include <map>

#include "reference/core/case.h"
#include "reference/ir/literals.h"
#include "reference/random/random.h"

namespace assay::ir {

// Without the ops and arguments that nothing uses, and with its values numbered in order.
Operation tidied(Operation function);

// What each value's elements were when the function failed, by its name.
using Observed = std::map<std::string, std::vector<terms::Number>>;

// Some may be invalid, or no smaller.
std::vector<Operation> simpler_functions(const Operation& function, const Observed& observed);

// The names of the ops that a failure is about. A constant is not one, and neither is a clamp or a
// choice of constants that only gives a range, nor a returned comparison that only shows one.
Words telling_ops(const Operation& function);

Case with_function_mutated(Random& random, const Case& valid);

}  // namespace assay::ir
