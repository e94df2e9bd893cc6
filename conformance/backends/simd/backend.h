#pragma once

#include <cstdint>

#include "assay/kit.h"

namespace assay::simd {

// All the ops, and the digest that suits one of Highway's targets.
assay_backend make_backend(const char* name, std::int64_t target);

}  // namespace assay::simd
