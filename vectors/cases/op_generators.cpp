#include "vectors/cases/op_generators.h"

#include <algorithm>

namespace assay {

// Mostly from the first family or from the factors, and else from any family.
Case OpGenerators::arbitrary(Random& random, std::span<const ElementType> left_out) const {
  constexpr std::size_t kUsualLanes = 4096;
  if (own_arbitrary) return own_arbitrary(random);
  while (true) {
    const auto endless = std::ranges::find(families, true, &Family::is_endless);
    const Family& usual = endless != families.end() && random.one_in(2) ? *endless : families[0];
    const Family& family = random.one_in(2) ? usual : families[random.below(families.size())];
    const Family::Share share = random.pick(family.shares);
    if (std::ranges::count(left_out, share.type) > 0) continue;
    if (family.is_large() && !random.one_in(8)) continue;
    const std::size_t number = random.below(share.standard);
    Draw draw{Random(random.next(), family.name), share.type,
              family.is_endless ? number + family.shares[0].standard : number, op};
    Case test = family.make(draw);
    if (family.is_large() || family.is_endless || test.input_lanes() <= kUsualLanes ||
        random.one_in(8))
      return test;
  }
}

}  // namespace assay
