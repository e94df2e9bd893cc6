#include "vectors/ops/arith/subf/families.h"

#include <algorithm>
#include <array>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/core/sweep.h"
#include "vectors/cases/values.h"
#include "vectors/ops/arith/subf/block_families.h"
#include "vectors/ops/arith/subf/hard_pairs.h"
#include "vectors/ops/arith/subf/narrow_families.h"

namespace assay::arith::subf {
namespace {

// A family goes through its series once for each of these. Most backends have only the first.
constexpr std::array kRounds{Rounding::to_nearest_even, Rounding::to_nearest_even,
                             Rounding::downward,        Rounding::upward,
                             Rounding::toward_zero,     Rounding::to_nearest_away};
constexpr std::uint64_t kPairsInBlock = std::uint64_t{1} << 22;

bool has_hardware(ElementType type) {
  return type.width() >= 16 && type.width() <= 64 && type.format().name != "tf32";
}

// To where the smaller operand is all in the sticky bit.
std::size_t every_place(ElementType type) { return type.format().fraction_bits + 5; }
std::size_t a_few(ElementType type) { return has_hardware(type) ? 8 : 2; }
std::size_t every_special(ElementType type) { return special_floats(type.format()).size(); }

template <typename Count>
std::vector<Family::Share> shares(Count count, std::size_t rounds = kRounds.size()) {
  std::vector<Family::Share> all;
  for (const ElementType type : float_types())
    all.push_back({type, count(type) * rounds, has_hardware(type) ? 2U : 1U});
  return all;
}

template <Pair (*MakePair)(PairMaker&, int), std::size_t (*Count)(ElementType)>
Family series(std::string_view name, std::string_view catches) {
  const auto make = [](Draw& draw) {
    // Not from 0, so that the smoke suite has something to round.
    const auto place = static_cast<int>((draw.digit(Count(draw.type)) + 2) % Count(draw.type));
    PairMaker maker(draw.random, draw.type);
    const std::int64_t length = draw.number < 2 ? 19 : draw.random.between(33, 63);
    return case_of(draw.type, {length}, draw.each(kRounds),
                   [&](std::size_t) { return MakePair(maker, place); });
  };
  return {std::string(name), catches, make, shares(Count)};
}

// One operand is the same in every lane, which is what lets a compiler fold it away.
Case special_pairs(Draw& draw) {
  const std::vector<Bits> specials = special_floats(draw.type.format());
  const Bits constant = draw.each(specials);
  const bool is_first = draw.rest % 2 == 1;
  return case_of(draw.type, {std::ssize(specials)}, draw.each(kRounds), [&](std::size_t lane) {
    return is_first ? Pair{constant, specials[lane]} : Pair{specials[lane], constant};
  });
}

Case nans(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  const FloatFormat& format = draw.type.format();
  const auto nan = [&] {
    if (format.non_finite != NonFinite::ieee) return *format.canonical_nan();
    const Bits payload = std::max<Bits>(maker.patterned_bits(format.fraction_bits), 1);
    return *format.infinity() | payload | (draw.random.one_in(2) ? format.sign_mask() : 0);
  };
  draw.digit(a_few(draw.type));
  return case_of(draw.type, {19}, draw.each(kRounds), [&](std::size_t lane) {
    Pair pair = with_zero(maker, 0);
    if (lane % 3 != 0) pair.a = nan();
    if (lane % 3 != 1) pair.b = nan();
    return pair;
  });
}

Case lengths(Draw& draw) {
  return hard_case(draw.random, draw.type, {row_length(draw.number)}, Rounding::to_nearest_even);
}

Case shapes(Draw& draw) {
  const std::size_t rank = draw.digit(6);
  Shape shape = random_shape(draw.random, rank, 1, 3);
  if (draw.digit(3) == 2 && rank > 0) shape[draw.random.below(rank)] = 0;
  return hard_case(draw.random, draw.type, shape, Rounding::to_nearest_even);
}

const std::vector<Words>& flag_sets() {
  static const std::vector<Words> sets{{"nsz"},          {"nnan"},
                                       {"ninf"},         {"fast"},
                                       {"nnan", "ninf"}, {"reassoc", "contract", "arcp", "afn"}};
  return sets;
}

Case fastmath(Draw& draw) {
  const Words flags = draw.each(flag_sets());
  Case test = hard_case(draw.random, draw.type, {draw.rest == 0 ? 19 : 67}, kRounds[0]);
  test.attributes.set("fastmath", flags);
  return test;
}

Case bad_operands(Draw& draw) {
  Case test = hard_case(draw.random, draw.type, {2, 3}, Rounding::to_nearest_even);
  const ElementType other = ElementType::floating(draw.type == kF32 ? kDouble : kSingle);
  switch (draw.digit(7)) {
    case 0: test.inputs[1] = Tensor(draw.type, {3, 2}); break;
    case 1: test.inputs[1] = Tensor(other, {2, 3}); break;
    case 2: test.inputs.pop_back(); break;
    case 3: test.inputs[1] = Tensor(draw.type, {}); break;
    case 4: test.inputs[1] = Tensor(draw.type, {1, 3}); break;
    case 5: test.inputs[1] = Tensor(draw.type, {6}); break;
    default: test.inputs[1] = Tensor(ElementType::signless(draw.type.width()), {2, 3});
  }
  return test;
}

Case bad_type(Draw& draw) {
  return case_of(draw.type, {2}, kRounds[0], [](std::size_t lane) { return Pair{lane, 1}; });
}

Case noncanonical(Draw& draw) {
  Case test = hard_case(draw.random, draw.type, {3}, Rounding::to_nearest_even);
  Tensor& operand = *test.inputs[draw.digit(2)];
  operand.set_bits(1, operand.bits(1) ^ Bits{1} << draw.type.format().fraction_bits);
  return test;
}

std::uint64_t pairs_of(ElementType type) { return std::uint64_t{1} << (2 * type.width()); }

Case sweep(ElementType type, Rounding rounding, std::size_t block) {
  Case test = case_of(type, {0}, rounding, nullptr);
  test.sweep = {block * kPairsInBlock, std::min(pairs_of(type), kPairsInBlock)};
  return test;
}

Families sweep_families() {
  Family nearest{"all-pairs", "a fault in any one pair; sweeps, in the suite exhaustive",
                 [](Draw& draw) { return sweep(draw.type, kRounds[0], draw.number); }};
  Family others{"all-pairs-rounded", "the same in the other roundings, to 8 bits",
                [](Draw& draw) { return sweep(draw.type, kRounds.at(draw.number + 2), 0); }};
  for (const ElementType type : float_types()) {
    if (type.width() > kWidestSweptType) continue;
    nearest.shares.push_back(
        {type, 0, 0, std::max<std::size_t>(pairs_of(type) / kPairsInBlock, 1)});
    if (type.width() <= 8) others.shares.push_back({type, 0, 0, 4});
  }
  return {nearest, others};
}

}  // namespace

Families families() {
  std::vector<Family::Share> with_nans = shares(a_few);
  std::erase_if(with_nans, [](const auto& share) { return !share.type.format().canonical_nan(); });
  const auto row_lengths = [](ElementType type) { return has_hardware(type) ? kRowLengths : 8; };
  Families all{
      series<near_tie, every_place>("ties", "a wrong tie rule or a lost sticky bit, at each gap"),
      series<binade_change, every_place>("binades", "rounding before the result is normalized"),
      series<cancellation, every_place>("cancellation", "wrong normalization, at each depth"),
      series<carry, every_place>("carries", "a carry or borrow that stops short, at each length"),
      series<subnormal_border, every_place>("subnormals", "flushing; a slip at the border"),
      series<overflow_border, every_place>("overflow", "overflow too early, late or wrongly"),
      series<with_zero, a_few>("zeros", "the wrong sign of zero"),
      series<ordinary_pair, a_few>("random", "what no other family foresaw"),
      {"special-pairs", "a wrong answer or fold for infinities, zeros and NaNs", special_pairs,
       shares(every_special)},
      {"nans", "a NaN that narrowing turns into a number; wrong payloads", nans, with_nans},
      {"lengths", "a tail that computes otherwise than the vector body", lengths,
       shares(row_lengths, 1)},
      {"shapes", "scalars, high ranks and empty tensors", shapes,
       shares([](ElementType type) { return has_hardware(type) ? 18 : 6; }, 1)},
      {"fastmath", "a flag that changes more lanes than it may", fastmath,
       shares([](ElementType type) { return has_hardware(type) ? 4 : 1; }, flag_sets().size())},
      {"bad-operands", "broadcasting or converting where it must reject", bad_operands,
       for_each_type({ElementType::floating(kHalf), kF32}, 7, 3)},
      {"bad-type", "integers taken for floats", bad_type, for_each_type({kI32, kIndex}, 1, 1)},
      {"undefined", "nothing: these have no answer", noncanonical,
       for_each_type({*ElementType::named("f80")}, 2, 1)},
  };
  return concatenate(std::move(all), narrow_families(), block_families(), sweep_families());
}

Case arbitrary(Random& random) {
  const ElementType type = random.pick(float_types());
  const std::size_t rank = random.below(4);
  Shape shape = random_shape(random, rank, random.one_in(20) ? 0 : 1, 3);
  if (rank == 1) shape[0] = random.between(1, 70);
  const Rounding rounding = random.pick(kRounds);
  Case test = hard_case(random, type, shape, rounding);
  if (random.one_in(4)) test.attributes.set("fastmath", random.pick(flag_sets()));
  if (random.one_in(40)) test.inputs[1] = Tensor(random.pick(float_types()), {2});
  return test;
}

}  // namespace assay::arith::subf
