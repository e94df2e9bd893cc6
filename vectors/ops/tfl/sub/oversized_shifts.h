// What LiteRT's SUB gives where it shifts by a count that is out of range.
#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::tfl::sub {

std::vector<Predicate> oversized_shifts();

// Those of the power-of-two path, which its ADD has too.
std::vector<Predicate> unsuitable_shifts(bool adds);

}  // namespace assay::tfl::sub
