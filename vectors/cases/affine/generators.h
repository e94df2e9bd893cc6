#pragma once

#include <cstddef>
#include <vector>

#include "vectors/cases/affine/edits.h"
#include "vectors/cases/affine/families.h"
#include "vectors/cases/affine/mlir_faults.h"
#include "vectors/cases/affine/traits.h"

namespace assay::affine {

// The hooks of an op whose subject is a map. `divisor` shrinks the families' standard counts.
template <const OpDescriptor& (*descriptor)()>
OpGenerators map_generators(std::size_t divisor, const std::vector<Predicate>& predicates) {
  return {.op = &descriptor(),
          .families = map_families(descriptor(), divisor),
          .own_arbitrary = [](Random& random) { return arbitrary_case(descriptor(), random); },
          .predicates = predicates,
          .traits = map_traits(),
          .reductions = smaller_maps,
          .mutate = with_map_mutated,
          .reproducer = mlir_reproducer};
}

}  // namespace assay::affine
