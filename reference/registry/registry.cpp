#include "reference/registry/registry.h"

#include <array>

#include "op_manifest.h"

#define ASSAY_DECLARE(dialect, op)  \
  namespace assay::dialect::op {    \
  const OpDescriptor& descriptor(); \
  }
ASSAY_EACH_OP(ASSAY_DECLARE)

namespace assay {

OpCatalog all_ops() {
#define ASSAY_LIST(dialect, op) &dialect::op::descriptor(),
  static const std::array ops{ASSAY_EACH_OP(ASSAY_LIST)};
  return ops;
}

}  // namespace assay
