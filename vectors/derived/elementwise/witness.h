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

// One of a fixed pool for that rival. A search can take 30 ms, so each is made once in a process.
Witness find_witness(Draw& draw, const Delicacy& delicacy, std::size_t rival,
                     std::size_t pool = 12);

// Counts through the roundings of the op.
Witness any_tie(Draw& draw);

}  // namespace assay::elementwise
