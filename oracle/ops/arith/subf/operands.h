// What the three opinions share: the checks on a case, and access to its lanes.
#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>

#include "oracle/opinion/opinion.h"
#include "oracle/ops/arith/subf/formats.h"

namespace assay::opinion::subf {

static_assert(std::endian::native == std::endian::little, "lanes are copied into host numbers");

// Nothing if the case is valid and defined.
std::optional<Opinion> refusal(const Operand& a, const Operand& b, std::string_view rounding);

Code code_at(const Operand& x, std::size_t lane);

// An output with the shape and lane size of `x`, and every bit zero.
Output zeros_like(const Operand& x);

}  // namespace assay::opinion::subf
