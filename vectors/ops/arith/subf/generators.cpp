#include "reference/registry/descriptors.h"
#include "vectors/cases/mlir_operation.h"
#include "vectors/ops/arith/subf/departures.h"
#include "vectors/ops/arith/subf/families.h"
#include "vectors/ops/arith/subf/testfloat.h"
#include "vectors/ops/arith/subf/traits.h"

namespace assay::arith::subf {

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = families(),
          .own_arbitrary = arbitrary,
          .predicates = departures(),
          .traits = traits(),
          .reproducer = folding_reproducer,
          .testfloat = testfloat_lines};
}

}  // namespace assay::arith::subf
