// Solves for scales and operands at which a delicate mutant changes the result.
//
// A tie in an early step is not enough. Its other outcome moves a sum by one part in a million of
// an output step, so a scale must also put a rounding border just there.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "vectors/derived/elementwise/recipe.h"

namespace assay::elementwise {

// Another program for a case, with the same nodes as the right one. Nothing if it is no other.
using Rival = std::function<std::optional<Program>(const Case& valid, const Program& right)>;

// The rivals whose witnesses make one family.
struct Delicacy {
  std::string family;
  std::vector<Rival> rivals;
};

// For the op's cases of this type.
const std::vector<Delicacy>& delicacies(const OpDescriptor& op, ElementType type);

struct Witness {
  Scales scales;
  Operands operands;
  bool is_solved;  // else the search gave up, and these are ordinary numbers
};

Witness solve(Draw& draw, const Rival& rival);

}  // namespace assay::elementwise
