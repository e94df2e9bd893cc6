#include "tools/deriver/c_expression.h"

#include <bit>
#include <cmath>

#include "reference/numeric/word.h"

namespace assay::derive {
using namespace frame;

std::string literal(Value number) {
  if (number == INT32_MIN) return "INT32_MIN";
  if (number == INT32_MAX) return "INT32_MAX";
  const auto low = static_cast<std::uint32_t>(number);
  if (number >= 0xffff && number < INT32_MAX &&
      (std::has_single_bit(low) || std::has_single_bit(low + 1)))
    return hexadecimal(low, static_cast<int>(std::bit_width(low)));
  return number == INT64_MIN ? "INT64_MIN" : text(static_cast<std::int64_t>(number));
}

std::string real_literal(Value bits) {
  const float value = single_of(static_cast<Bits>(bits));
  if (!std::isfinite(value)) throw Underivable("it has a constant that is not finite");
  const std::string digits = text(value);
  return text(digits, digits.find_first_of(".e") == std::string::npos ? ".0F" : "F");
}

std::string common_type(const Expression& a, const Expression& b) {
  return b.type == "int64_t" ? b.type : a.type;
}

Expression infix(Expression a, std::string_view sign, const Expression& b, Binding binding,
                 const std::string& at_least) {
  if (at_least == "int64_t" && b.type != at_least) a = a.cast_to(at_least);
  const bool is_loose = binding == Binding::loose;
  const auto tighter = static_cast<Binding>(static_cast<int>(binding) + 1);
  return {text(a.within(is_loose ? Binding::atom : binding), " ", sign, " ",
               b.within(is_loose ? Binding::atom : tighter)),
          common_type(a, b), binding};
}

Expression compared(const Expression& a, std::string_view sign, const Expression& b) {
  return {infix(a, sign, b, Binding::loose).code, "int32_t", Binding::loose};
}

}  // namespace assay::derive
