#include "reference/registry/registry.h"

#include <array>

#include "reference/interpreter/described.h"
#include "reference/registry/descriptors.h"

#define ASSAY_DESCRIBE(dialect, op)                     \
  namespace assay::dialect::op {                        \
  frame::Op declare();                                  \
  const OpDescriptor& descriptor() {                    \
    static const frame::Described described(declare()); \
    return described.descriptor();                      \
  }                                                     \
  }
ASSAY_EACH_DECLARED_OP(ASSAY_DESCRIBE)

namespace assay {

OpCatalog all_ops() {
#define ASSAY_LIST(dialect, op) &dialect::op::descriptor(),
  static const std::array ops{ASSAY_EACH_OP(ASSAY_LIST)};
  return ops;
}

}  // namespace assay
