// A solver cannot reason about a wide product of two unknowns. So it gets a free variable in the
// product's place, and these facts about it.
#pragma once

#include "oracle/exact/term.h"

namespace assay::exact {

// Truths that always hold, about the products that the goal reads directly.
std::vector<Term> lemmas_on_products(const Term& goal);

// More of them, about the size of every product that the goal depends on.
std::vector<Term> bounds_on_products(const Term& goal);

// The same value. Where an operand may or may not be shifted, the shift then leaves the product.
Term with_choices_outside(const Term& product);

// With values for these variables, a solver can take each product of the goal as it is. They are
// those of its multiplier, or else the wide ones of its other operand.
std::vector<Id> variables_to_pin(const Term& goal, bool of_the_multipliers);

}  // namespace assay::exact
