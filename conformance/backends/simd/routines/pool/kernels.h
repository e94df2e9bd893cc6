#pragma once

#include <cstdint>

#include "conformance/backends/adapter/window.h"

namespace assay::simd {

struct Pool {
  adapter::Window window;
  std::int8_t low;
  std::int8_t high;
};

void average_pool(const Pool& pool, const std::int8_t* x, std::int8_t* y);
void max_pool(const Pool& pool, const std::int8_t* x, std::int8_t* y);

}  // namespace assay::simd
