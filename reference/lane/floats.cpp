#include "reference/lane/floats.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <stdexcept>

#include "reference/lane/integers.h"
#include "reference/lane/ordinary_singles.h"
#include "reference/numeric/elementary.h"
#include "reference/numeric/single.h"

namespace assay::frame {
namespace {

Bits product(const FloatFormat& format, Bits a, Bits b) {
  const std::optional<BinaryNumber> x = value_of(format, a);
  const std::optional<BinaryNumber> y = value_of(format, b);
  if (x && y) {
    return *nearest_code(format, {x->negative != y->negative, x->significand * y->significand,
                                  x->exponent + y->exponent});
  }
  const bool has_zero = (x && x->significand == 0) || (y && y->significand == 0);
  if (format.is_nan(a) || format.is_nan(b) || has_zero) return *format.canonical_nan();
  return *format.infinity() | ((a ^ b) & format.sign_mask());
}

Bits quotient(const FloatFormat& format, Bits a, Bits b) {
  const std::optional<BinaryNumber> x = value_of(format, a);
  const std::optional<BinaryNumber> y = value_of(format, b);
  const Bits sign = (a ^ b) & format.sign_mask();
  if (format.is_nan(a) || format.is_nan(b) || (!x && !y) ||
      (x && y && x->significand == 0 && y->significand == 0))
    return *format.canonical_nan();
  if (!y) return sign;
  if (!x || y->significand == 0) return *format.infinity() | sign;
  const int extra_bits = 120 - assay::bit_length(x->significand);
  const Bits dividend = x->significand << extra_bits;
  const Bits sticky = dividend % y->significand != 0 ? 1 : 0;
  return *nearest_code(format, {sign != 0, dividend / y->significand | sticky,
                                x->exponent - y->exponent - extra_bits});
}

Bits square_root(const FloatFormat& format, Bits code) {
  const std::optional<BinaryNumber> x = value_of(format, code);
  if (x && x->significand == 0) return code;
  if (format.is_nan(code) || (code & format.sign_mask()) != 0) return *format.canonical_nan();
  if (!x) return code;
  const int root_bits = format.fraction_bits + 4;
  int extra_bits = 2 * root_bits - assay::bit_length(x->significand);
  extra_bits -= (x->exponent - extra_bits) & 1;
  const Bits square = x->significand << extra_bits;
  Bits root = 0;
  for (Bits bit = Bits{1} << (root_bits - 1); bit != 0; bit >>= 1) {
    if ((root | bit) * (root | bit) <= square) root |= bit;
  }
  const Bits sticky = root * root != square ? 1 : 0;
  return *nearest_code(format, {false, root | sticky, (x->exponent - extra_bits) / 2});
}

Bits exponential(const FloatFormat& format, Bits x) {
  if (format.is_nan(x)) return *format.canonical_nan();
  if (format.fraction_bits == kSingle.fraction_bits)
    return std::bit_cast<std::uint32_t>(single_exponential(single_of(x)));
  return std::bit_cast<std::uint64_t>(
      double_exponential(std::bit_cast<double>(static_cast<std::uint64_t>(x))));
}

Bits exact_remainder(const FloatFormat& format, Bits a, Bits b) {
  const std::optional<BinaryNumber> x = value_of(format, a);
  const std::optional<BinaryNumber> y = value_of(format, b);
  if (!x || format.is_nan(b) || (y && y->significand == 0)) return *format.canonical_nan();
  if ((a & format.magnitude_mask()) < (b & format.magnitude_mask())) return a;
  const int unit = std::min(x->exponent, y->exponent);
  const Bits divisor = y->significand << (y->exponent - unit);
  Bits rest = x->significand % divisor;
  for (int left = x->exponent - unit; left > 0; left -= 32)
    rest = (rest << std::min(left, 32)) % divisor;
  return *nearest_code(format, {x->negative, rest, unit});
}

Bits converted(Value x, ElementType from, const FloatFormat& to) {
  if (!from.is_float()) return *nearest_code(to, {x < 0, static_cast<Bits>(x < 0 ? -x : x), 0});
  const auto code = static_cast<Bits>(x);
  if (const auto number = value_of(from.format(), code)) return *nearest_code(to, *number);
  if (from.format().is_nan(code)) return *to.canonical_nan();
  return *to.infinity() | ((code & from.format().sign_mask()) != 0 ? to.sign_mask() : 0);
}

Value nearest_integer(const FloatFormat& format, Bits code, Rounds rounds) {
  constexpr int kBits = 61;
  if (format.is_nan(code)) return 0;
  const int sign = (code & format.sign_mask()) != 0 ? -1 : 1;
  const std::optional<BinaryNumber> x = value_of(format, code);
  if (!x || assay::bit_length(x->significand) + x->exponent > kBits)
    return sign * (Value{1} << kBits);
  const Value significand = sign * static_cast<Value>(x->significand);
  return x->exponent >= 0 ? significand << x->exponent
                          : shifted<Value>(significand, -x->exponent, rounds);
}

// U is unsigned, and wide enough for the format.
template <typename U, typename W>
void apply_in(const FloatFormat& format, const Node& node, std::span<W> out, const W* a, const W* b,
              const W* c) {
  const SoftFloat<U> arithmetic(format);
  const FloatCodes<U> codes(format);
  const auto fill = [&](auto rule) {
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = static_cast<W>(rule(static_cast<U>(a[i]), i));
  };
  const auto kept = [&](Bits x) {
    return node.flushes ? arithmetic.flush(static_cast<U>(x)) : static_cast<U>(x);
  };
  const U flip = node.operation == Operation::fadd ? static_cast<U>(format.sign_mask()) : 0;
  switch (node.operation) {
    case Operation::fadd:
    case Operation::fsub:
      return fill([&](U x, std::size_t i) {
        const U y = static_cast<U>(b[i]) ^ flip;
        return subtract_under(node.flushes, arithmetic, x, y, node.rounding).result;
      });
    case Operation::fmul:
      return fill([&](U x, std::size_t i) { return kept(product(format, kept(x), kept(b[i]))); });
    case Operation::fdiv:
      return fill([&](U x, std::size_t i) { return kept(quotient(format, kept(x), kept(b[i]))); });
    case Operation::fsqrt:
      return fill([&](U x, std::size_t) { return square_root(format, kept(x)); });
    case Operation::fexp: return fill([&](U x, std::size_t) { return exponential(format, x); });
    case Operation::library:
      return fill([&](U x, std::size_t) {
        return std::bit_cast<std::uint32_t>(
            single_value(static_cast<Function>(node.source), single_of(x)));
      });
    case Operation::fremainder:
      return fill(
          [&](U x, std::size_t i) { return exact_remainder(format, x, static_cast<U>(b[i])); });
    case Operation::fclamp:
      return fill([&](U x, std::size_t i) {
        return arithmetic.clamp(x, static_cast<U>(b[i]), static_cast<U>(c[i]));
      });
    case Operation::to_integer:
      return fill([&](U x, std::size_t) { return nearest_integer(format, x, node.rounds); });
    case Operation::is_nan:
      return fill([&](U x, std::size_t) { return codes.is_nan(codes.decode(x)); });
    case Operation::is_infinite:
      return fill([&](U x, std::size_t) { return codes.is_infinite(codes.decode(x)); });
    case Operation::is_zero:
      return fill([&](U x, std::size_t) { return codes.decode(x).magnitude == 0; });
    default: throw std::logic_error("no float operation");
  }
}

void convert(const Node& node, ElementType of, auto out, const auto* a) {
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i] = static_cast<decltype(out)::value_type>(converted(a[i], of, node.type.format()));
}

}  // namespace

// The same code for each format, but a quarter faster where the compiler knows it.
[[gnu::flatten]] void apply_to_floats(const Node& node, ElementType of, std::span<std::int64_t> out,
                                      const std::int64_t* a, const std::int64_t* b,
                                      const std::int64_t* c) {
  if (apply_to_ordinary_singles(node, of, out, a, b)) return;
  if (node.operation == Operation::to_float) {
    convert(node, of, out, a);
    return;
  }
  if (of == kF32) {
    apply_in<std::uint32_t>(kSingle, node, out, a, b, c);
    return;
  }
  apply_in<std::uint32_t>(of.format(), node, out, a, b, c);
}

void apply_to_floats(const Node& node, ElementType of, std::span<Value> out, const Value* a,
                     const Value* b, const Value* c) {
  if (node.operation == Operation::to_float) {
    convert(node, of, out, a);
    return;
  }
  apply_in<Bits>(of.format(), node, out, a, b, c);
}

Freedom limited_nans(const FloatFormat& format, std::size_t lane, std::span<const Bits> operands) {
  Freedom freedom{lane, Freedom::Kind::one_of};
  const auto allow_either_sign = [&](Bits nan) {
    const Bits positive = nan & format.magnitude_mask();
    if (std::ranges::count(freedom.choices, positive) > 0) return;
    freedom.choices.insert(freedom.choices.end(), {positive, positive | format.sign_mask()});
  };
  const Bits quiet = format.canonical_nan().value();
  allow_either_sign(quiet);
  for (const Bits operand : operands) {
    if (!format.is_nan(operand)) continue;
    allow_either_sign(operand | quiet);
    allow_either_sign(operand);
  }
  return freedom;
}

void note_subtraction(Trace& trace, bool flushes, ElementType type, Bits a, Bits b,
                      Rounding rounding) {
  const SoftFloat<Bits> arithmetic(type.format());
  const FloatSubtraction<Bits> d = subtract_under(flushes, arithmetic, a, b, rounding);
  const int leading_bit = type.format().fraction_bits + SoftFloat<Bits>::kExtraBits;
  const auto significand = [&](Bits bits) { return hexadecimal(bits, leading_bit + 2); };
  const auto small = [](Bits bits) { return static_cast<int>(bits); };
  if (flushes) {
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
}

}  // namespace assay::frame
