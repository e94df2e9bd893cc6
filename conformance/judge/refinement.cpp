#include "conformance/judge/refinement.h"

#include "oracle/affine/refinement.h"

namespace assay::affine {

std::optional<Failure> find_refinement_fault(const EquivalentTo& expected,
                                             const Computed& computed) {
  const std::optional<Objection> objection = object_to(expected, {computed.map, computed.rows});
  if (!objection) return std::nullopt;
  return Failure{
      objection->verdict == Proof::unknown ? FailureKind::unknown : FailureKind::mismatch,
      objection->cause, objection->detail};
}

}  // namespace assay::affine
