#include "fuzz/affine/edits.h"
#include "fuzz/affine/families.h"
#include "fuzz/affine/mlir_faults.h"
#include "reference/ops/affine/simplify/descriptor.h"

namespace assay::affine::simplify {

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = map_families(descriptor(), 1),
          .arbitrary = [](Random& random) { return arbitrary_case(descriptor(), random); },
          .predicates = simplifying_faults(),
          .reductions = smaller_maps,
          .mutate = with_map_mutated,
          .reproducer = mlir_reproducer};
}

}  // namespace assay::affine::simplify
