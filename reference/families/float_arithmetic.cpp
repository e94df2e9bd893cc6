#include "reference/families/float_arithmetic.h"

#include <algorithm>

namespace assay {

Freedom allowed_nans(const Profile::Choices& choices, const FloatFormat& format, std::size_t lane,
                     Bits a, Bits b) {
  if (!choices.limits_nan_payloads || format.non_finite != NonFinite::ieee) {
    return {lane, Freedom::Kind::any_nan};
  }
  Freedom freedom{lane, Freedom::Kind::one_of};
  const auto allow_either_sign = [&](Bits nan) {
    const Bits positive = nan & format.magnitude_mask();
    if (std::ranges::count(freedom.choices, positive) > 0) return;
    freedom.choices.insert(freedom.choices.end(), {positive, positive | format.sign_mask()});
  };
  const Bits quiet = format.canonical_nan().value();
  allow_either_sign(quiet);
  for (const Bits operand : {a, b}) {
    if (!format.is_nan(operand)) continue;
    allow_either_sign(operand | quiet);
    allow_either_sign(operand);
  }
  return freedom;
}

void note_subtraction(Trace& trace, const Profile::Choices& choices, ElementType type, Bits a,
                      Bits b, Rounding rounding) {
  const SoftFloat<Bits> arithmetic(type.format());
  const FloatSubtraction<Bits> d = subtract_under(choices, arithmetic, a, b, rounding);
  const int leading_bit = type.format().fraction_bits + SoftFloat<Bits>::kExtraBits;
  const auto significand = [&](Bits bits) { return hexadecimal(bits, leading_bit + 2); };
  const auto small = [](Bits bits) { return static_cast<int>(bits); };
  if (choices.flushes_subnormals) {
    trace.note("flushed",
               text(type.describe(arithmetic.flush(a)), ", ", type.describe(arithmetic.flush(b))),
               "subnormals become zero, as will the difference");
  }
  if (value_of(type.format(), a) && value_of(type.format(), b)) {
    trace.note("larger", significand(d.larger),
               "its significand, then guard, round and sticky bits");
    trace.note("gap", small(d.exponent_gap), "difference of the exponents");
    trace.note("smaller", significand(d.smaller),
               "shifted right by gap; lost bits set the last one");
    trace.note("sum", significand(d.sum), "larger - smaller, or + if a and b differ in sign");
    trace.note("normalized", significand(d.normalized),
               text("leading bit at ", leading_bit, ", unless subnormal"));
    trace.note("exponent", small(d.exponent) - (type.format().exponent_only ? 1 : 0),
               "biased, before rounding");
    trace.note("increment", small(d.round_increment),
               text("from the last three bits, ", name_of(rounding),
                    d.dropped_bits() == 0b100 ? "  <- a tie" : ""));
  }
  trace.note("difference", type.describe(d.result),
             d.overflowed != 0 ? "past the largest value" : "a - b");
}

}  // namespace assay
