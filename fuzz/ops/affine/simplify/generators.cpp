#include "fuzz/affine/families.h"
#include "fuzz/affine/mlir_faults.h"
#include "reference/ops/affine/simplify/descriptor.h"

namespace assay::affine::simplify {

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = map_families(descriptor(), 1),
          .arbitrary = [](Random& random) { return arbitrary_case(descriptor(), random); },
          .predicates = simplifying_faults(),
          .reproducer = mlir_reproducer};
}

}  // namespace assay::affine::simplify
