#include "vectors/cases/generators.h"

#include <algorithm>
#include <array>

#include "op_manifest.h"

#define ASSAY_DECLARE(dialect, op) \
  namespace assay::dialect::op {   \
  OpGenerators generators();       \
  }
ASSAY_EACH_OP(ASSAY_DECLARE)

namespace assay {

std::span<const OpGenerators> all_generators() {
#define ASSAY_LIST(dialect, op) dialect::op::generators(),
  static const std::array generators{ASSAY_EACH_OP(ASSAY_LIST)};
  return generators;
}

const OpGenerators& generators_of(const OpDescriptor& op) {
  return *std::ranges::find(all_generators(), &op, &OpGenerators::op);
}

}  // namespace assay
