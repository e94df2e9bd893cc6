#include "vectors/cases/traits.h"

#include <algorithm>
#include <array>

#include "op_manifest.h"
#include "reference/registry/registry.h"

#define ASSAY_DECLARE_TRAITS(dialect, op) \
  namespace assay::dialect::op {          \
  Traits traits();                        \
  }
ASSAY_EACH_OP(ASSAY_DECLARE_TRAITS)

namespace assay {

const Traits& traits_of(const OpDescriptor& op) {
#define ASSAY_LIST_TRAITS(dialect, op) dialect::op::traits(),
  static const std::array traits{ASSAY_EACH_OP(ASSAY_LIST_TRAITS)};
  return traits.at(std::ranges::find(all_ops(), &op) - all_ops().begin());
}

}  // namespace assay
