#include "reference/registry/registry.h"

#include <algorithm>

#include "reference/interpreter/described.h"
#include "reference/ir/described.h"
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
  static const std::vector<const OpDescriptor*> ops = [] {
    std::vector all{ASSAY_EACH_OP(ASSAY_LIST)};
    for (const OpDescriptor& one : ir::all_described()) {
      if (std::ranges::count(all, one.name, &OpDescriptor::name) == 0) all.push_back(&one);
    }
    return all;
  }();
  return ops;
}

}  // namespace assay
