#include "vectors/cases/mlir_operation.h"
#include "fuzz/ops/arith/subf/families.h"
#include "fuzz/ops/arith/subf/patterns.h"
#include "fuzz/ops/arith/subf/testfloat.h"
#include "reference/ops/arith/subf/descriptor.h"

namespace assay::arith::subf {

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = families(),
          .arbitrary = arbitrary,
          .predicates = real_faults(),
          .reproducer = folding_reproducer,
          .testfloat = testfloat_lines};
}

}  // namespace assay::arith::subf
