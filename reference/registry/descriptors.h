// Each op's descriptor by name, for code that is about that one op.
#pragma once

#include "op_manifest.h"
#include "reference/core/op.h"

#define ASSAY_DECLARE_DESCRIPTOR(dialect, op) \
  namespace assay::dialect::op {              \
  const OpDescriptor& descriptor();           \
  }
ASSAY_EACH_OP(ASSAY_DECLARE_DESCRIPTOR)
