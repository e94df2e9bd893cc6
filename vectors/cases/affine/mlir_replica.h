// What MLIR makes of a map, with any choice of the slips that its releases have.
#pragma once

#include <bitset>
#include <cstddef>

#include "reference/affine/expr.h"

namespace assay::affine {

enum class Slip {
  sum_for_negation,        // W1
  overwritten_local,       // W3
  quotient_for_remainder,  // W4
  shared_key,              // W5
  across_product,          // W7
  wrong_factor,            // W8
  across_sum,              // W9
  lost_constraints,        // W10
  stale_check,             // W11
  sorts_rebuilt_sum,       // no fault: 19 folds less, so it sorts sums that 22 leaves alone
  // Crashes, which change no answer here.
  null_quotient,  // C1
  leaf_local,     // C2
};

using Slips = std::bitset<static_cast<std::size_t>(Slip::leaf_local) + 1>;

constexpr Slips only(Slip slip) { return 1ULL << static_cast<unsigned>(slip); }

// How far MLIR takes the map.
enum class Stage { folding, flattening, simplifying };

struct Prediction {
  Map answer;
  Slips met;  // those of the chosen slips that decided a step
};

Prediction predict(const Map& map, Stage stage, Slips slips);

// x + ((x floordiv q) * q - 1)
bool looks_like_remainder(const Expr& e);

}  // namespace assay::affine
