// A solver cannot reason about a wide product of two unknowns. So it gets a free variable in the
// product's place, and these facts about it.
#pragma once

#include "oracle/exact/term.h"

namespace assay::exact {

// Truths that always hold, about the products that the goal reads directly.
std::vector<Term> lemmas_on_products(const Term& goal);

// Variables with whose values no wide product is left in the goal.
std::vector<Id> variables_to_pin(const Term& goal);

}  // namespace assay::exact
