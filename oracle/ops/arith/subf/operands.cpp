#include "oracle/ops/arith/subf/operands.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/formulas/shapes.h"
#include "oracle/opinion/opinion.h"
#include "oracle/opinion/refusal.h"
#include "oracle/ops/arith/subf/formats.h"
#include "oracle/ops/arith/subf/rounding.h"

namespace assay::opinion::subf {
namespace {

bool has_wrong_lead(const Operand& x, const Format& format) {
  if (!format.stores_lead()) return false;
  const std::size_t count = lane_count(x.shape);
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Code code = code_at(x, lane);
    const bool lead = (code & bit(format.fraction_bits)) != 0;
    if (lead != (format.exponent_of(code) != 0)) return true;
  }
  return false;
}

}  // namespace

std::optional<Opinion> refusal(const Operand& a, const Operand& b, std::string_view rounding) {
  if (a.type != b.type) return rejected("the operands differ in type");
  if (a.shape != b.shape) return rejected("the operands differ in shape");
  const Format* format = find_format(a.type);
  if (format == nullptr) return rejected(a.type + " is not a float type");
  if (!find_rounding(rounding)) return rejected(std::string(rounding) + " is not a rounding mode");
  if (has_wrong_lead(a, *format) || has_wrong_lead(b, *format))
    return undefined("the leading bit of a lane contradicts its exponent");
  return std::nullopt;
}

Code code_at(const Operand& x, std::size_t lane) {
  Code code = 0;
  std::memcpy(&code, static_cast<const std::byte*>(x.data) + lane * x.element_size, x.element_size);
  return code;
}

Output zeros_like(const Operand& x) {
  return {x.shape, std::vector<std::uint8_t>(lane_count(x.shape) * x.element_size)};
}

}  // namespace assay::opinion::subf
