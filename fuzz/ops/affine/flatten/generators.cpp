#include "fuzz/affine/edits.h"
#include "fuzz/affine/families.h"
#include "fuzz/affine/mlir_faults.h"
#include "reference/ops/affine/flatten/descriptor.h"

namespace assay::affine::flatten {

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = map_families(descriptor(), 2),
          .arbitrary = [](Random& random) { return arbitrary_case(descriptor(), random); },
          .predicates = flattening_faults(),
          .reductions = smaller_maps,
          .mutate = with_map_mutated,
          .reproducer = mlir_reproducer};
}

}  // namespace assay::affine::flatten
