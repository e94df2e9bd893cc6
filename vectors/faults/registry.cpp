#include <algorithm>

#include "op_manifest.h"
#include "vectors/faults/fault.h"

#define ASSAY_DECLARE(dialect, op)  \
  namespace assay::dialect::op {    \
  const OpDescriptor& descriptor(); \
  Faults faults();                  \
  }
ASSAY_EACH_OP(ASSAY_DECLARE)

namespace assay {

std::span<const Fault> all_faults() {
  static const Faults catalogue = [] {
    Faults all;
    const auto add = [&](const OpDescriptor& op, Faults own) {
      for (Fault& fault : own) all.emplace_back(std::move(fault)).op = &op;
    };
#define ASSAY_ADD(dialect, op) add(dialect::op::descriptor(), dialect::op::faults());
    ASSAY_EACH_OP(ASSAY_ADD)
    return all;
  }();
  return catalogue;
}

std::span<const Fault> faults_of(const OpDescriptor& op) {
  const auto is_own = [&](const Fault& fault) { return fault.op == &op; };
  return {std::ranges::find_if(all_faults(), is_own),
          static_cast<std::size_t>(std::ranges::count_if(all_faults(), is_own))};
}

}  // namespace assay
