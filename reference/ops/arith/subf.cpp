#include "reference/frame/frame.h"
#include "reference/numeric/float_codes.h"
#include "reference/patterns/elementwise.h"

namespace assay::arith::subf {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y", [](const Case&, const MaybeQuantized&) { return MaybeQuantized(); }};

Rounding rounding(const Case& c) {
  return rounding_named(c.attributes.get<std::string>("rounding"));
}

bool has_flag(const Case& c, const char* flag) {
  const auto& flags = c.attributes.get<Words>("fastmath");
  return std::ranges::count(flags, flag) + std::ranges::count(flags, "fast") > 0;
}

Word difference(Lane& l) {
  const FloatFormat format = l.output_type().format();
  const Word d = step("difference", fsub(l[a], l[b], rounding(l.test)));
  if (has_flag(l.test, "nnan")) l.poison_if(is_nan(d));
  if (has_flag(l.test, "ninf"))
    l.poison_if(is_infinite(l[a]) || is_infinite(l[b]) || is_infinite(d));
  // Without a zero and a sign, no code may fit the difference of two numbers.
  if (format.exponent_only) l.poison_if(is_nan(d) && !is_nan(l[a]) && !is_nan(l[b]));
  const bool has_two_zeros = !format.exponent_only && !format.is_nan(format.sign_mask());
  if (has_flag(l.test, "nsz") && has_two_zeros) l.either_sign_if(is_zero(d));
  return d;
}

constexpr Condition kFloats{"a and b are floats", [](const Case& c) {
                              const ElementType odd = c[c[a].type().is_float() ? b : a].type();
                              return unless(odd.is_float(), odd.name(), " is no float type");
                            }};

constexpr Condition kSameType{"a, b and the result have one type", [](const Case& c) -> Breach {
                                if (c[a].type() != c[b].type())
                                  return text("a is ", c[a].type().name(), " and b is ",
                                              c[b].type().name());
                                return check_types(c);
                              }};

constexpr Condition kSameShape{"a and b have one shape", [](const Case& c) {
                                 return unless(c[a].shape() == c[b].shape(), "a is ", c[a].shape(),
                                               " and b is ", c[b].shape(), "; nothing broadcasts");
                               }};

Breach check_canonical(const Case& c) {
  const FloatFormat format = c[a].type().format();
  if (!format.stores_leading_bit) return std::nullopt;
  const FloatCodes<Bits> codes(format);
  for (const Input& input : {a, b}) {
    for (std::size_t lane = 0; lane < c[input].size(); ++lane) {
      const Bits code = c[input].bits(lane);
      if (!codes.is_canonical(code))
        return text(hexadecimal(code, format.width()), " at element ", lane,
                    " is no canonical f80");
    }
  }
  return std::nullopt;
}

constexpr Condition kCanonical{"The leading bit of an f80 is set just when its exponent is not 0",
                               check_canonical};

}  // namespace

Op declare() {
  return {.name = "arith.subf",
          .summary = "a - b on all 18 of MLIR's float types, in five roundings",
          .inputs = {a, b},
          .outputs = {y},
          .attributes = {{"fastmath",
                          AttributeKind::words,
                          Words{},
                          {"nnan", "ninf", "nsz", "reassoc", "contract", "arcp", "afn", "fast",
                           "none"}},
                         {"rounding",
                          AttributeKind::text,
                          std::string(kRoundingNames[0]),
                          {kRoundingNames.begin(), kRoundingNames.end()}}},
          .rules = {{"C1", kOperands},
                    {"C2", kFloats},
                    {"C3", kSameType},
                    {"C4", kSameShape},
                    {"U1", kCanonical}},
          .pattern = elementwise(),
          .forms = {{{any_type, any_type, any_type}, difference}},
          .caveats =
              {{Level::extended,
                "the rounding is not to nearest even, which is the only one that MLIR 22 can spell",
                [](const Case& c) { return rounding(c) != Rounding::to_nearest_even; }}},
          .features = {kRank,
                       kElements,
                       {"rounding",
                        "0 to nearest even, 1 downward, 2 upward, 3 toward zero, 4 to nearest away",
                        number<rounding>},
                       {"fastmath", "1 if any flag is set", [](const Case& c) {
                          return one_if(!c.attributes.get<Words>("fastmath").empty());
                        }}}};
}

}  // namespace assay::arith::subf
