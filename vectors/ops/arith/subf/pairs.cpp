#include "vectors/ops/arith/subf/pairs.h"

#include <algorithm>
#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/values.h"

namespace assay::arith::subf {

PairMaker::PairMaker(Random& source, ElementType type)
    : random(source), fraction_bits(type.format().fraction_bits), codes_(type.format()) {}

Bits PairMaker::any_bits(int count) {
  return random_bits(random, ElementType::signless(ElementType::kMaxWidth)) & low_bits(count);
}

Bits PairMaker::patterned_bits(int count) {
  const Bits all = low_bits(count);
  const Bits one_bit = Bits{1} << random.between(0, std::max(count - 1, 0));
  switch (random.below(9)) {
    case 0: return 0;
    case 1: return 1 & all;
    case 2: return all;
    case 3: return one_bit & all;
    case 4: return all & ~one_bit;
    case 5: return one_bit - 1;
    case 6: return all & ~(one_bit - 1);
    default: return any_bits(count);
  }
}

int PairMaker::binade_between(int low, int high) {
  const int last = std::min(high, top_binade());
  return static_cast<int>(random.between(std::min(low, last), last));
}

Bits PairMaker::magnitude(int binade, Bits fraction) const {
  return static_cast<Bits>(std::max(binade, 0)) << fraction_bits |
         (fraction & low_bits(fraction_bits));
}

Bits PairMaker::code(bool negative, Bits magnitude) const {
  const bool is_unsigned = codes_.format().exponent_only;
  return codes_.encode({negative && !is_unsigned ? 1U : 0U,
                        std::clamp(magnitude, Bits{is_unsigned ? 1U : 0U}, largest())});
}

Pair PairMaker::combining(Bits larger, Bits smaller, bool adds) {
  const bool negative = random.one_in(2);
  Pair pair{code(negative, larger), code(negative != adds, smaller)};
  // Without a sign, the other order has no answer to check.
  if (random.one_in(codes_.format().exponent_only ? 16 : 2)) std::swap(pair.a, pair.b);
  return pair;
}

Pair PairMaker::at_gap(int gap, Bits larger_fraction, Bits smaller_fraction, bool adds) {
  const int binade = binade_between(gap + 1, top_binade());
  return combining(magnitude(binade, larger_fraction), magnitude(binade - gap, smaller_fraction),
                   adds);
}

Case case_of(ElementType type, const Shape& shape, Rounding rounding,
             const std::function<Pair(std::size_t lane)>& pair) {
  Case test(descriptor());
  test.attributes.set("rounding", std::string(name_of(rounding)));
  Tensor a(type, shape);
  Tensor b(type, shape);
  for (std::size_t lane = 0; lane < a.size(); ++lane) {
    const Pair operands = pair(lane);
    a.set_bits(lane, operands.a);
    b.set_bits(lane, operands.b);
  }
  test.inputs = {std::move(a), std::move(b)};
  return test;
}

}  // namespace assay::arith::subf
