// Runs the reference's soft float on bit-vector terms, against Z3's own floating point.
#include <array>
#include <utility>

#include "oracle/theorems/theorem.h"
#include "reference/core/error.h"
#include "reference/core/text.h"
#include "reference/numeric/soft_float.h"

namespace assay::smt {
namespace {

struct Machine {
  z3::context* context;
  unsigned width;
};

// A word made from a number has nowhere else to get these from.
thread_local Machine machine{};

// An unsigned machine word. With `Forgetful`, its sticky bit is always 0.
template <bool Forgetful>
struct BitVector {
  explicit BitVector(int value) : term(machine.context->bv_val(value, machine.width)) {}
  explicit BitVector(z3::expr value) : term(std::move(value)) {}

  BitVector operator+(const BitVector& b) const { return BitVector(term + b.term); }
  BitVector operator-(const BitVector& b) const { return BitVector(term - b.term); }
  BitVector operator*(const BitVector& b) const { return BitVector(term * b.term); }
  BitVector operator&(const BitVector& b) const { return BitVector(term & b.term); }
  BitVector operator|(const BitVector& b) const { return BitVector(term | b.term); }
  BitVector operator^(const BitVector& b) const { return BitVector(term ^ b.term); }
  BitVector operator<<(const BitVector& b) const { return BitVector(z3::shl(term, b.term)); }
  BitVector operator>>(const BitVector& b) const { return BitVector(z3::lshr(term, b.term)); }
  z3::expr operator<(const BitVector& b) const { return z3::ult(term, b.term); }
  z3::expr operator==(const BitVector& b) const { return term == b.term; }
  z3::expr operator!=(const BitVector& b) const { return term != b.term; }

  friend BitVector select(const z3::expr& condition, const BitVector& a, const BitVector& b) {
    return BitVector(z3::ite(condition, a.term, b.term));
  }

  z3::expr term;
};

// The reference finds this in place of its own.
BitVector<true> sticky_bit(const BitVector<true>& /*lost*/) { return BitVector<true>(0); }

template <bool Forgetful>
z3::expr reference_difference(const FloatFormat& format, Rounding rounding, const z3::expr& a,
                              const z3::expr& b) {
  using W = BitVector<Forgetful>;
  const auto word = [&](const z3::expr& x) {
    return W(z3::zext(x, machine.width - format.width()));
  };
  return SoftFloat<W>(format).subtract(word(a), word(b), rounding).result.term;
}

void argue_subtraction(Argument& argument, const FloatFormat& format, Rounding rounding) {
  constexpr std::array kModes{Z3_mk_fpa_rne, Z3_mk_fpa_rtn, Z3_mk_fpa_rtp, Z3_mk_fpa_rtz,
                              Z3_mk_fpa_rna};
  z3::context& context = argument.context();
  machine = {&context, format.width() <= 32 ? 32U : 128U};  // the words that the op uses
  const auto width = static_cast<unsigned>(format.width());
  const z3::sort floats = context.fpa_sort(format.exponent_bits, format.fraction_bits + 1);
  const auto as_float = [&](const z3::expr& bits) {
    return z3::expr(context, Z3_mk_fpa_to_fp_bv(context, bits, floats));
  };
  const z3::expr a = context.bv_const("a", width);
  const z3::expr b = context.bv_const("b", width);
  const z3::expr mode(context, kModes.at(static_cast<std::size_t>(rounding))(context));
  const z3::expr theirs(context, Z3_mk_fpa_sub(context, mode, as_float(a), as_float(b)));
  const z3::expr ours = argument.slip() == 0 ? reference_difference<false>(format, rounding, a, b)
                                             : reference_difference<true>(format, rounding, a, b);
  // This equality tells the zeros apart, and takes all NaNs for one.
  const z3::expr code = ours.extract(width - 1, 0);
  argument.claim_of_floats(as_float(code) == theirs &&
                           z3::zext(code, machine.width - width) == ours);
}

}  // namespace

Theorem subtraction_theorem(std::string id, const FloatFormat& format, Rounding rounding) {
  // Z3 has only IEEE's shape of format, and gives up where the exponent is wider than the rest.
  if (format.non_finite != NonFinite::ieee || format.stores_leading_bit ||
      format.exponent_bits > format.fraction_bits + 1) {
    throw Error(text("Z3 cannot subtract ", format.name,
                     "; it takes f16, bf16, tf32, f32, f64, f128, f8E4M3 and f8E3M4"));
  }
  return {
      std::move(id),
      text("The soft float's a - b equals fp.sub on every pair of ", format.name, ", rounding ",
           name_of(rounding)),
      [format, rounding](Argument& argument) { argue_subtraction(argument, format, rounding); }};
}

}  // namespace assay::smt
