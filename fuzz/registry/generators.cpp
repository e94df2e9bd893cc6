#include "fuzz/registry/generators.h"

#include <array>

#include "op_manifest.h"

#define ASSAY_DECLARE(dialect, op)  \
  namespace assay::dialect::op {    \
  const OpDescriptor& descriptor(); \
  Families families();              \
  Case arbitrary(Random& random);   \
  }
ASSAY_EACH_OP(ASSAY_DECLARE)

namespace assay {

std::span<const OpGenerators> all_generators() {
#define ASSAY_LIST(dialect, op) \
  OpGenerators{&dialect::op::descriptor(), dialect::op::families(), dialect::op::arbitrary},
  static const std::array generators{ASSAY_EACH_OP(ASSAY_LIST)};
  return generators;
}

}  // namespace assay
