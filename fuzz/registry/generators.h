#pragma once

#include <span>

#include "fuzz/family/family.h"

namespace assay {

struct OpGenerators {
  const OpDescriptor* op;
  Families families;
  Case (*arbitrary)(Random& random);  // any kind of case, now and then an invalid one
};

// In the order of all_ops().
std::span<const OpGenerators> all_generators();

}  // namespace assay
