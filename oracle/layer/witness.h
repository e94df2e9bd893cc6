// From a counterexample in unknowns to a case that a compiled kernel can be given.
#pragma once

#include "oracle/layer/layer_prover.h"

namespace assay::layer {

struct Witness {
  Golden golden;
  // Set if no scales were found that show it. The golden then has the answer for these parameters,
  // and its scales mean nothing.
  std::optional<Prepared> prepared = {};
};

Witness witness_of(const exact::Graph& graph, const Unknowns& unknowns, const LayerProver& prover,
                   const Term& goal, const exact::Point& counterexample);

}  // namespace assay::layer
