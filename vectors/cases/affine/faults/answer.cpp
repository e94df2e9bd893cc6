#include "vectors/cases/affine/faults/answer.h"

#include "reference/affine/print.h"

namespace assay::affine {

std::optional<FaultEffect> answer_with(const Map& map) {
  if (!is_within_limits(map)) return std::nullopt;
  return FaultEffect::gives(to_text(map));
}

}  // namespace assay::affine
