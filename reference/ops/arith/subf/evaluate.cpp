#include "reference/ops/arith/subf/evaluate.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "reference/families/float_arithmetic.h"
#include "reference/ops/arith/subf/rules.h"

namespace assay::arith::subf {
namespace {

// The fastmath flags that can change one subtraction.
struct FastMath {
  bool no_nans;
  bool no_infinities;
  bool no_signed_zeros;
};

FastMath fastmath_of(const Case& test) {
  const auto& flags = test.attributes.get<Words>("fastmath");
  const auto has = [&](const char* flag) {
    return std::ranges::count(flags, flag) + std::ranges::count(flags, "fast") > 0;
  };
  return {has("nnan"), has("ninf"), has("nsz")};
}

std::optional<Unspecified> find_noncanonical(const Tensor& operand) {
  const FloatFormat format = operand.type().format();
  const FloatCodes<Bits> codes(format);
  for (std::size_t lane = 0; format.stores_leading_bit && lane < operand.size(); ++lane) {
    const Bits code = operand.bits(lane);
    if (!codes.is_canonical(code)) {
      return unspecified(kCanonicalOperands, hexadecimal(code, format.width()), " at element ",
                         lane, " is no canonical f80");
    }
  }
  return std::nullopt;
}

// What a lane may hold besides y, which is a - b.
[[gnu::noinline]] std::optional<Freedom> freedom_of(const FloatFormat& format,
                                                    const FastMath& flags, const Profile& profile,
                                                    std::size_t lane, Bits a, Bits b, Bits y) {
  const auto is_infinite = [&](Bits x) {
    return (x & format.magnitude_mask()) == format.infinity();
  };
  const bool no_code_fits =
      format.exponent_only && format.is_nan(y) && !format.is_nan(a) && !format.is_nan(b);
  const bool poison = (flags.no_nans && format.is_nan(y)) ||
                      (flags.no_infinities && (is_infinite(a) || is_infinite(b) || is_infinite(y)));
  if (poison || no_code_fits) return Freedom{lane, Freedom::Kind::anything};
  if (format.is_nan(y)) return allowed_nans(profile.choices, format, lane, a, b);
  const bool has_two_zeros = !format.exponent_only && !format.is_nan(format.sign_mask());
  if (flags.no_signed_zeros && has_two_zeros && (y & format.magnitude_mask()) == 0) {
    return Freedom{lane, Freedom::Kind::one_of, {y, y ^ format.sign_mask()}};
  }
  return std::nullopt;
}

template <Word W>
ExpectedTensor subtract(const Case& test, const Profile& profile, const FloatFormat& format) {
  const SoftFloat<W> arithmetic(format);
  const FloatCodes<W> codes(format);
  const Rounding rounding = rounding_of(test);
  const FastMath flags = fastmath_of(test);
  const bool has_flags = flags.no_nans || flags.no_infinities || flags.no_signed_zeros;
  Tensor y(test.inputs[0]->type(), test.inputs[0]->shape());
  std::vector<Freedom> freedoms;
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const auto a = static_cast<W>(test.inputs[0]->bits(lane));
    const auto b = static_cast<W>(test.inputs[1]->bits(lane));
    const W value = subtract_under(profile.choices, arithmetic, a, b, rounding).result;
    y.set_bits(lane, value);
    if (!has_flags && !codes.is_nan(codes.decode(value))) continue;
    if (auto freedom = freedom_of(format, flags, profile, lane, a, b, value))
      freedoms.push_back(std::move(*freedom));
  }
  ExpectedTensor expected(std::move(y));
  for (Freedom& freedom : freedoms) expected.allow(std::move(freedom));
  return expected;
}

// The same code for each, but a quarter faster where the compiler knows the format.
[[gnu::flatten]] ExpectedTensor subtract(const Case& test, const Profile& profile) {
  const FloatFormat format = test.inputs[0]->type().format();
  if (format.name == kSingle.name) return subtract<std::uint32_t>(test, profile, kSingle);
  if (format.name == kHalf.name) return subtract<std::uint32_t>(test, profile, kHalf);
  if (format.name == kBrainFloat.name) return subtract<std::uint32_t>(test, profile, kBrainFloat);
  return format.width() <= 32 ? subtract<std::uint32_t>(test, profile, format)
                              : subtract<Bits>(test, profile, format);
}

}  // namespace

Rounding rounding_of(const Case& test) {
  return rounding_named(test.attributes.get<std::string>("rounding"));
}

std::optional<Expectation> verify(const Case& test) {
  if (test.inputs.size() != 2 || !test.inputs[0] || !test.inputs[1] || test.outputs.size() > 1) {
    return reject(kTwoInputs, "it takes two inputs and gives one output");
  }
  const Tensor& a = *test.inputs[0];
  const Tensor& b = *test.inputs[1];
  for (const ElementType type : {a.type(), b.type()}) {
    if (!type.is_float()) return reject(kFloatType, type.name(), " is no float type");
  }
  if (a.type() != b.type()) {
    return reject(kSameType, "a is ", a.type().name(), " and b is ", b.type().name());
  }
  if (!test.outputs.empty() && test.outputs[0].type != a.type()) {
    return reject(kSameType, "a is ", a.type().name(), " and the result is ",
                  test.outputs[0].type.name());
  }
  if (a.shape() != b.shape()) {
    return reject(kSameShape, "a is ", a.shape(), " and b is ", b.shape(), "; nothing broadcasts");
  }
  if (auto undefined = find_noncanonical(a)) return undefined;
  return find_noncanonical(b);
}

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace) {
  if (auto no_answer = verify(test)) return std::move(*no_answer);
  const ElementType type = test.inputs[0]->type();
  if (trace) {
    const Bits a = test.inputs[0]->bits(trace->lane);
    const Bits b = test.inputs[1]->bits(trace->lane);
    trace->note("a, b", text(type.describe(a), ", ", type.describe(b)), "");
    note_subtraction(*trace, profile.choices, type, a, b, rounding_of(test));
  }
  return expect(subtract(test, profile));
}

}  // namespace assay::arith::subf
