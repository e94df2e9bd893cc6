// The kit's call in C++ terms, for the backends that are written in it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/kit.h"

namespace assay::adapter {

inline std::span<const std::int32_t> shape_of(const assay_tensor& tensor) {
  return {tensor.shape, tensor.rank};
}

inline std::vector<std::int32_t> attribute_list(assay_call* call, const char* name) {
  std::vector<std::int32_t> values(assay_attr_ints(call, name, nullptr, 0));
  assay_attr_ints(call, name, values.data(), values.size());
  return values;
}

inline std::uint32_t attribute_mask(assay_call* call, const char* name) {
  return static_cast<std::uint32_t>(assay_attr_int(call, name));
}

// A byte for each element of a packed tensor, with that element in its low four bits.
inline std::vector<std::uint8_t> unpacked_bits(const assay_tensor& packed) {
  std::vector<std::uint8_t> bits(packed.count);
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = assay_int4_at(packed.data, i) & 15;
  return bits;
}

// Exactly this many inputs, none absent, and one output.
inline bool has_operands(const assay_call* call, std::size_t inputs) {
  for (const assay_tensor& input : std::span(call->inputs, call->input_count)) {
    if (!input.type) return false;
  }
  return call->input_count == inputs && call->output_count == 1;
}

}  // namespace assay::adapter
