// Which inputs a kernel gets with two elements in a byte. Everywhere else in assay each has its
// own.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "reference/core/op.h"

namespace assay {

// Such as i8xi4. Only an entry that names it gets its cases.
bool is_opt_in(const OpDescriptor& op, std::string_view type);

// An i4 input of an opt-in type. Kernels that take every type rely on a byte for any other i4.
bool is_packed(const Case& test, std::size_t input);

// As TFLite packs int4: the first of two in the low bits, and zeros after an odd number.
std::string packed_bytes(const Tensor& int4);

}  // namespace assay
