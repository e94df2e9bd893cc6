// A software subtraction with one flaw in aligning, adding, normalizing or rounding.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "vectors/ops/arith/subf/faults/kernel.h"

namespace assay::arith::subf {
namespace {

enum class Flaw {
  no_sticky,
  no_sticky_at_precision,
  shift_wraps,
  far_operand_ignored,
  libgcc_gap_33,
  libgcc_gap_32,
  borrow_stops,
  carry_drops_sticky,
  normalizes_one_word,
  increment_stops,
};
using enum Flaw;

constexpr int kExtraBits = SoftFloat<Bits>::kExtraBits;
constexpr int kWordBits = 32;

Bits round_bit_made_sticky(Bits x) { return (x & ~Bits{0b10}) | (x >> 1 & 1); }

// Starts from the right steps and redoes them. The operands are finite.
class Datapath {
 public:
  Datapath(const Lane& lane, Flaw flaw)
      : lane_(lane),
        flaw_(flaw),
        precision_(lane.job.format.fraction_bits + 1),
        steps_(lane.right()) {}

  Steps run() && {
    if (steps_.sum == 0) return steps_;
    steps_.smaller = aligned();
    steps_.sum = sum();
    normalize();
    steps_.round_increment = increment();
    steps_.result = packed();
    return steps_;
  }

 private:
  int working_bits() const { return precision_ + kExtraBits; }

  std::pair<Bits, Bits> magnitudes() const {
    return std::minmax({lane_.decode(lane_.a).magnitude, lane_.decode(lane_.b).magnitude});
  }

  Bits exponent_of(Bits magnitude) const {
    return std::max<Bits>(magnitude >> (precision_ - 1), 1);
  }

  Bits aligned() const {
    const Bits magnitude = magnitudes().first;
    Bits significand = magnitude - ((exponent_of(magnitude) - 1) << (precision_ - 1));
    int gap = static_cast<int>(steps_.exponent_gap);
    const bool carries = steps_.sum >> working_bits() != 0;
    if (flaw_ == libgcc_gap_32 && gap == 32 && carries) significand &= ~Bits{1};
    if (flaw_ == shift_wraps)
      gap %= std::max(kWordBits, 8 * static_cast<int>(lane_.job.type.bytes()));
    if (flaw_ == far_operand_ignored && gap > precision_) return 0;
    const int shift = std::min(gap, working_bits());
    const Bits kept = significand << kExtraBits >> shift;
    if (flaw_ == no_sticky || (flaw_ == no_sticky_at_precision && gap == precision_)) return kept;
    return kept | sticky_bit((significand << kExtraBits) & low_bits(shift));
  }

  Bits sum() const {
    const Bits x = steps_.larger;
    const Bits y = steps_.smaller;
    if (lane_.adds()) return x + y;
    // libgcc negates the negative operand, and then keeps of the low word only whether it is zero.
    if (flaw_ == libgcc_gap_33 && steps_.exponent_gap == 33) {
      return lane_.sign() == 0 ? round_bit_made_sticky(x - y) : x - round_bit_made_sticky(y);
    }
    const bool borrow_passes_word =
        (y & low_bits(kExtraBits)) != 0 && ((x ^ y) >> kExtraBits & low_bits(kWordBits)) == 0;
    if (flaw_ == borrow_stops && borrow_passes_word) {
      return x - y + (Bits{1} << (kWordBits + kExtraBits));
    }
    return std::max(x, y) - std::min(x, y);
  }

  void normalize() {
    const Bits exponent = exponent_of(magnitudes().second);
    const int room = working_bits() - bit_length(steps_.sum);
    if (room < 0) {
      steps_.normalized = steps_.sum >> 1 | (flaw_ == carry_drops_sticky ? 0 : steps_.sum & 1);
      steps_.exponent = exponent + 1;
      return;
    }
    const int wanted = flaw_ == normalizes_one_word ? std::min(room, kWordBits) : room;
    const int shift = std::min(wanted, static_cast<int>(exponent) - 1);
    steps_.normalized = steps_.sum << shift;
    steps_.exponent = exponent - shift;
  }

  bool points_away() const {
    return lane_.job.rounding == (lane_.sign() == 0 ? Rounding::upward : Rounding::downward);
  }

  Bits increment() const {
    const Bits dropped = steps_.dropped_bits();
    if (!is_to_nearest(lane_.job.rounding)) return dropped != 0 && points_away() ? 1 : 0;
    if (dropped == 0b100 && in_nearest_even(lane_.job)) return steps_.normalized >> kExtraBits & 1;
    return dropped >> 2;
  }

  Bits packed() const {
    if (steps_.sum == 0) return lane_.encode(0, 0);
    const Bits truncated =
        ((steps_.exponent - 1) << (precision_ - 1)) + (steps_.normalized >> kExtraBits);
    Bits rounded = truncated + steps_.round_increment;
    if (flaw_ == increment_stops) {
      rounded = (truncated & ~low_bits(kWordBits)) | (rounded & low_bits(kWordBits));
    }
    const bool may_overflow = is_to_nearest(lane_.job.rounding) || points_away();
    const Bits limit = lane_.job.codes.largest() + (may_overflow ? 1 : 0);
    return lane_.encode(lane_.sign(), std::min(rounded, limit));
  }

  const Lane& lane_;
  Flaw flaw_;
  int precision_;
  Steps steps_;
};

Fault::Run flawed(Scope scope, Flaw flaw) {
  return computing(std::move(scope), [flaw](const Lane& lane) {
    return lane.has_finite_operands() ? Datapath(lane, flaw).run() : lane.right();
  });
}

bool in_several_words(const Job& job) { return job.type.width() > kWordBits; }

bool in_libgcc(const Job& job) { return job.format.name == kDouble.name && in_nearest_even(job); }

Bits ordered_by_high_words(const Lane& lane, const Steps& right) {
  const bool misorders = lane.a >> kWordBits == lane.b >> kWordBits && lane.a < lane.b;
  return misorders && lane.has_finite_operands() ? right.result ^ lane.job.format.sign_mask()
                                                 : right.result;
}

}  // namespace

Faults datapath_faults() {
  return {
      {"subf-no-sticky", "the bits shifted out of the smaller operand leave no sticky bit",
       flawed(everywhere, no_sticky)},
      {"subf-sticky-lost-at-one-gap", "no sticky bit when the exponent gap equals the precision",
       flawed(everywhere, no_sticky_at_precision)},
      {"subf-carry-drops-sticky", "the right shift after a carry loses the sticky bit",
       flawed(everywhere, carry_drops_sticky)},
      {"subf-shift-wraps", "the aligning shift takes its count modulo the word size",
       flawed(everywhere, shift_wraps)},
      {"subf-far-operand-ignored", "an operand is ignored once the gap passes the precision",
       flawed(everywhere, far_operand_ignored)},
      {"subf-gap-33", "f64 is one ulp off when exponents are 33 apart and it drops a binade (A1)",
       flawed(in_libgcc, libgcc_gap_33)},
      {"subf-gap-32", "f64 loses the last bit when exponents are 32 apart and it carries (A8)",
       flawed(in_libgcc, libgcc_gap_32)},
      {"subf-borrow-stops", "a borrow from the guard bits does not pass through equal low words",
       flawed(in_several_words, borrow_stops)},
      {"subf-increment-stops", "the carry of rounding up does not leave the low 32 bits",
       flawed(in_several_words, increment_stops)},
      {"subf-normalizes-one-word", "after cancellation at most 32 leading zeros are counted",
       flawed(in_several_words, normalizes_one_word)},
      {"subf-orders-by-high-words", "the low 32 bits play no part in finding the larger operand",
       giving(in_several_words, ordered_by_high_words)},
  };
}

}  // namespace assay::arith::subf
