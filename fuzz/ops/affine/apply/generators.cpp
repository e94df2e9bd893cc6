#include "fuzz/affine/edits.h"
#include "fuzz/affine/families.h"
#include "fuzz/affine/mlir_faults.h"
#include "reference/ops/affine/apply/descriptor.h"

namespace assay::affine::apply {

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = map_families(descriptor(), 4),
          .arbitrary = [](Random& random) { return arbitrary_case(descriptor(), random); },
          .predicates = flattening_faults(),
          .reductions = smaller_maps,
          .mutate = with_map_mutated,
          .reproducer = mlir_reproducer};
}

}  // namespace assay::affine::apply
