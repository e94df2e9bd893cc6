#pragma once

#include <cstddef>

namespace assay::simd {

// y = a - b, to nearest even, on `count` lanes, which are at least one. y overlaps neither operand.
void subf_f16(const void* a, const void* b, void* y, std::size_t count);
void subf_bf16(const void* a, const void* b, void* y, std::size_t count);
void subf_f32(const void* a, const void* b, void* y, std::size_t count);
void subf_f64(const void* a, const void* b, void* y, std::size_t count);

}  // namespace assay::simd
