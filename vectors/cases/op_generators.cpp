#include "vectors/cases/op_generators.h"

#include <algorithm>

namespace assay {

// Mostly from the first family, and else from any that aims at one mistake, with a number of its
// own.
Case OpGenerators::arbitrary(Random& random, std::span<const std::string> left_out) const {
  constexpr std::size_t kUsualLanes = 4096;
  if (own_arbitrary) return own_arbitrary(random);
  while (true) {
    const Family& family = families[random.one_in(2) ? 0 : random.below(families.size())];
    std::vector<Family::Share> shares = family.shares;
    std::erase_if(shares, [&](const Family::Share& one) {
      return std::ranges::count(left_out, type_in_id(one, family)) > 0;
    });
    if (family.is_from_factors || shares.empty()) continue;
    const Family::Share share = random.pick(shares);
    if (family.is_large() && !random.one_in(8)) continue;
    Draw draw{Random(random.next(), family.name), share.type, random.below(share.standard), op,
              share.opt_in_label};
    Case test = family.make(draw);
    if (family.is_large() || test.input_lanes() <= kUsualLanes || random.one_in(8)) return test;
  }
}

}  // namespace assay
