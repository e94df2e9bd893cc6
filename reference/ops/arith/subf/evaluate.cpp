#include "reference/ops/arith/subf/evaluate.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "reference/families/float_arithmetic.h"
#include "reference/ops/arith/subf/rules.h"

namespace assay::arith::subf {
namespace {

std::optional<Unspecified> find_noncanonical(const Tensor& operand) {
  const FloatFormat& format = operand.type().format();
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

template <Word W>
class Lanes {
 public:
  Lanes(const Case& test, const Profile& profile)
      : codes_(test.inputs[0]->type().format()),
        arithmetic_(codes_.format()),
        rounding_(rounding_of(test)),
        flags_(fastmath_of(test)),
        has_flags_(flags_.no_nans || flags_.no_infinities || flags_.no_signed_zeros),
        choices_(profile.choices) {}

  W value(W a, W b) const { return subtract_under(choices_, arithmetic_, a, b, rounding_).result; }

  std::optional<Freedom> freedom(std::size_t lane, W a, W b, W y) const {
    if (!has_flags_ && !is_nan(y)) return std::nullopt;
    const FloatFormat& format = codes_.format();
    const bool no_code_fits = format.exponent_only && is_nan(y) && !is_nan(a) && !is_nan(b);
    const bool poison =
        (flags_.no_nans && is_nan(y)) ||
        (flags_.no_infinities && (is_infinite(a) || is_infinite(b) || is_infinite(y)));
    if (poison || no_code_fits) return Freedom{lane, Freedom::Kind::anything};
    if (is_nan(y)) return allowed_nans(choices_, format, lane, a, b);
    if (flags_.no_signed_zeros && codes_.decode(y).magnitude == 0 && has_negative_zero()) {
      return Freedom{lane, Freedom::Kind::one_of, {y, y ^ format.sign_mask()}};
    }
    return std::nullopt;
  }

 private:
  bool is_nan(W code) const { return codes_.is_nan(codes_.decode(code)); }
  bool is_infinite(W code) const { return codes_.is_infinite(codes_.decode(code)); }
  bool has_negative_zero() const { return codes_.encode({1, 0}) != 0; }

  FloatCodes<W> codes_;
  SoftFloat<W> arithmetic_;
  Rounding rounding_;
  FastMath flags_;
  bool has_flags_;
  Profile::Choices choices_;
};

// Flattened, so that what depends on the format alone is computed once.
template <Word W>
[[gnu::flatten]] ExpectedTensor subtract(const Case& test, const Profile& profile) {
  const Lanes<W> lanes(test, profile);
  Tensor y(test.inputs[0]->type(), test.inputs[0]->shape());
  std::vector<Freedom> freedoms;
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const auto a = static_cast<W>(test.inputs[0]->bits(lane));
    const auto b = static_cast<W>(test.inputs[1]->bits(lane));
    const W value = lanes.value(a, b);
    y.set_bits(lane, value);
    if (auto freedom = lanes.freedom(lane, a, b, value)) freedoms.push_back(std::move(*freedom));
  }
  ExpectedTensor expected(std::move(y));
  for (Freedom& freedom : freedoms) expected.allow(std::move(freedom));
  return expected;
}

}  // namespace

FastMath fastmath_of(const Case& test) {
  const auto& flags = test.attributes.get<Words>("fastmath");
  const auto has = [&](const char* flag) {
    return std::ranges::count(flags, flag) + std::ranges::count(flags, "fast") > 0;
  };
  return {has("nnan"), has("ninf"), has("nsz")};
}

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
  return expect(type.width() <= 32 ? subtract<std::uint32_t>(test, profile)
                                   : subtract<Bits>(test, profile));
}

}  // namespace assay::arith::subf
