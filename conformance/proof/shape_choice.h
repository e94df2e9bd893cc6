// Chooses the shapes of a proof from those that the suite has.
#pragma once

#include "conformance/proof/scout.h"

namespace assay {

// All of a few can be proved.
bool needs_a_choice(const std::vector<ShapeToProve>& shapes);

// Between them, the chosen shapes reach each part of the kernel, and have each class of the op's
// factors. As far as the work allows, they bring each class to each part, and pair the classes.
std::vector<ShapeToProve> choose_shapes(const std::vector<ShapeToProve>& shapes,
                                        const std::vector<Route>& routes);

}  // namespace assay
