#include "vectors/ops/arith/subf/hard_pairs.h"

#include <algorithm>
#include <array>

#include "reference/numeric/soft_float.h"
#include "vectors/cases/values.h"

namespace assay::arith::subf {
namespace {

enum class Landing { same_binade, binade_above, binade_below };

// A fraction for the larger operand from which the result tends to land there.
Bits fraction_for(PairMaker& make, Landing landing, int gap) {
  const int reached = std::max(make.fraction_bits - gap, 0);  // by the smaller operand
  if (landing == Landing::same_binade) return make.any_bits(make.fraction_bits);
  const Bits low = make.patterned_bits(reached);
  return landing == Landing::binade_below ? low : low_bits(make.fraction_bits) ^ low;
}

int dropped_bits(Landing landing, int gap) {
  return std::max(
      gap + (landing == Landing::binade_above ? 1 : 0) - (landing == Landing::binade_below ? 1 : 0),
      1);
}

// Solves for the low bits of the smaller operand that leave this remainder to rounding.
Pair leaving(PairMaker& make, int gap, Landing landing, bool adds, Bits remainder) {
  const int dropped = dropped_bits(landing, gap);
  const Bits larger = fraction_for(make, landing, gap);
  const Bits aligned = (larger | Bits{1} << make.fraction_bits) << gap;
  const Bits low = (adds ? remainder - aligned : aligned - remainder) & low_bits(dropped);
  const Bits high = make.any_bits(make.fraction_bits) & ~low_bits(dropped);
  return make.at_gap(gap, larger, high | low, adds);
}

// Whether rounding would go the other way if the remainder were the tie, or were nothing.
bool is_decisive(const FloatSubtraction<Bits>& steps, Rounding rounding) {
  const Bits last_place_and_dropped = steps.normalized & 0b1111;
  if (is_to_nearest(rounding))
    return last_place_and_dropped == 0b0101 || last_place_and_dropped == 0b1011;
  return steps.dropped_bits() == (steps.round_increment == 1 ? 0b001 : 0b111);
}

}  // namespace

Pair near_tie(PairMaker& make, int gap) {
  const Landing landing = make.random.pick(
      {Landing::same_binade, Landing::same_binade, Landing::binade_above, Landing::binade_below});
  const bool adds =
      landing == Landing::same_binade ? make.random.one_in(2) : landing == Landing::binade_above;
  const int dropped = dropped_bits(landing, gap);
  Bits remainder = Bits{1} << (dropped - 1);
  if (!make.random.one_in(3)) {
    const Bits step = Bits{1} << (make.random.one_in(2) ? 0 : make.random.below(dropped));
    remainder = make.random.one_in(2) ? remainder + step : remainder - step;
  }
  return leaving(make, gap, landing, adds, remainder);
}

Pair deciding_bit(PairMaker& make, int gap, int bit, std::size_t way, Rounding rounding) {
  constexpr std::array kLandings{Landing::binade_above, Landing::binade_below, Landing::same_binade,
                                 Landing::same_binade};
  const Landing landing = kLandings.at(way % kLandings.size());
  const bool adds = way % 2 == 0;
  const Bits border = is_to_nearest(rounding) ? Bits{1} << (dropped_bits(landing, gap) - 1) : 0;
  const bool is_above = adds == (way < kLandings.size());
  const Bits remainder = is_above ? border + (Bits{1} << bit) : border - (Bits{1} << bit);
  const SoftFloat<Bits> arithmetic(make.format());
  Pair pair{};
  for (int attempt = 0; attempt < 8; ++attempt) {
    pair = leaving(make, gap, landing, adds, remainder);
    if (is_decisive(arithmetic.subtract(pair.a, pair.b, rounding), rounding)) break;
  }
  return pair;
}

Pair far_apart(PairMaker& make, int /*unused*/) {
  const int longest = std::max(make.format().exponent_bits - 1, 4);
  const int power =
      1 << make.random.between(4, make.random.one_in(2) ? std::min(longest, 8) : longest);
  const auto beyond = make.random.between(-1, make.random.one_in(2) ? 1 : make.fraction_bits + 2);
  const Bits larger = make.patterned_bits(make.fraction_bits);
  const Bits smaller = make.patterned_bits(make.fraction_bits);
  const bool adds = make.random.one_in(2);
  return make.at_gap(power + static_cast<int>(beyond), larger, smaller, adds);
}

Pair in_binade(PairMaker& make, int binade) {
  const int gap = make.binade_between(0, std::min(binade, make.fraction_bits));
  const Bits larger = make.magnitude(binade, make.any_bits(make.fraction_bits));
  const Bits smaller = make.magnitude(binade - gap, make.any_bits(make.fraction_bits));
  const bool adds = make.random.one_in(2);
  return make.combining(larger, smaller, adds);
}

Pair binade_change(PairMaker& make, int gap) {
  const bool adds = make.random.one_in(3);
  const Bits larger = fraction_for(make, adds ? Landing::binade_above : Landing::binade_below, gap);
  const Bits smaller = make.patterned_bits(make.fraction_bits);
  return make.at_gap(gap, larger, smaller, adds);
}

Pair cancellation(PairMaker& make, int depth) {
  const int differing = std::max(make.fraction_bits - depth, 0);
  const Bits x = make.patterned_bits(differing);
  const Bits y = make.patterned_bits(differing);
  const int binade = make.binade_between(1, make.random.one_in(3) ? depth + 3 : make.top_binade());
  if (make.random.one_in(3)) {  // from either side of a power of two
    const Bits power = make.magnitude(binade, 0);
    return make.combining(power + x, power - 1 - y, false);
  }
  const Bits shared = make.any_bits(make.fraction_bits) & ~low_bits(differing + 1);
  const Bits first_difference = depth > make.fraction_bits ? 0 : Bits{1} << differing;
  return make.combining(make.magnitude(binade, shared | first_difference | x),
                        make.magnitude(binade, shared | y), false);
}

Pair carry(PairMaker& make, int length) {
  const int run = std::min(length, make.fraction_bits);
  const int start = make.random.one_in(2)
                        ? 0
                        : static_cast<int>(make.random.between(0, make.fraction_bits - run));
  const Bits rest = make.any_bits(make.fraction_bits) & ~(low_bits(run + 1) << start);
  const bool adds = make.random.one_in(2);
  const Bits larger = rest | (adds ? low_bits(run) : Bits{1} << run) << start;
  // The smaller operand starts it: with its leading bit, or by rounding if that lies just below.
  const int gap = make.fraction_bits - start + (start == 0 && make.random.one_in(2) ? 1 : 0);
  const Bits smaller = make.patterned_bits(make.fraction_bits);
  return make.at_gap(gap, larger, smaller, adds);
}

Pair subnormal_border(PairMaker& make, int place) {
  const bool adds = make.random.one_in(2);
  const int binade = make.binade_between(0, make.random.one_in(4) ? place + 2 : 1);
  const Bits x = make.magnitude(binade, make.patterned_bits(make.fraction_bits));
  const Bits distance = make.patterned_bits(std::min(place, make.fraction_bits));
  const Bits smallest_normal = make.magnitude(1, 0);
  switch (make.random.below(3)) {
    case 0: return make.combining(x + distance + 1, x, false);
    case 1: return make.combining(x, make.patterned_bits(make.fraction_bits), adds);
    default: {  // the result is the smallest normal number, or next to it
      const Bits sum = smallest_normal + make.random.below(3) - 1;
      return make.combining(adds ? sum - std::min(sum, distance) : sum + distance, distance, adds);
    }
  }
}

Pair overflow_border(PairMaker& make, int gap) {
  const Bits short_of_largest =
      make.random.one_in(2) ? 0 : make.patterned_bits(std::max(make.fraction_bits - gap + 1, 1));
  Bits smaller = make.magnitude(make.top_binade() - gap, make.patterned_bits(make.fraction_bits));
  if (make.random.one_in(3)) {  // half the last place, which is the tie, or next to it
    smaller = make.magnitude(make.top_binade() - make.fraction_bits - 1, 0) + make.random.below(3);
    smaller -= smaller > 0 ? 1 : 0;
  }
  const bool adds = !make.random.one_in(6);
  return make.combining(make.largest() - short_of_largest, smaller, adds);
}

Pair with_zero(PairMaker& make, int /*unused*/) {
  const int binade = make.binade_between(0, make.random.one_in(3) ? 0 : make.top_binade());
  const Bits x = make.magnitude(binade, make.patterned_bits(make.fraction_bits));
  const std::size_t kind = make.random.below(3);
  const bool adds = kind != 0 && make.random.one_in(2);
  return make.combining(kind == 1 ? 0 : x, kind == 0 ? x : 0, adds);
}

Pair ordinary_pair(PairMaker& make, int /*unused*/) {
  const int gap =
      make.binade_between(0, make.random.one_in(4) ? make.top_binade() : make.fraction_bits + 4);
  const Bits larger = make.any_bits(make.fraction_bits);
  const Bits smaller = make.any_bits(make.fraction_bits);
  const bool adds = make.random.one_in(2);
  return make.at_gap(gap, larger, smaller, adds);
}

Pair any_hard_pair(PairMaker& make, const std::vector<Bits>& specials) {
  constexpr std::array kKinds{near_tie,         binade_change,   cancellation, carry,
                              subnormal_border, overflow_border, with_zero};
  if (make.random.one_in(3)) return {make.random.pick(specials), make.random.pick(specials)};
  const auto kind = make.random.pick(kKinds);
  return kind(make, static_cast<int>(make.random.between(0, make.fraction_bits + 2)));
}

Case hard_case(Random& random, ElementType type, const Shape& shape, Rounding rounding) {
  PairMaker maker(random, type);
  const std::vector<Bits> specials = special_floats(type.format());
  return case_of(type, shape, rounding,
                 [&](std::size_t) { return any_hard_pair(maker, specials); });
}

}  // namespace assay::arith::subf
