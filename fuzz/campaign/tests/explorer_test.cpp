#include "fuzz/campaign/explorer.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "reference/registry/registry.h"
#include "vectors/tests/cases.h"

namespace assay {
namespace {

Explorer explorer_of(std::string_view op, std::uint64_t seed, bool steers = true,
                     const std::vector<Golden>& corpus = {}) {
  const auto is_small = [](const Case& test) { return test.input_lanes() <= 200; };
  return {{seed, {&find_op(all_ops(), op)}, kDefaultProfile, {}, is_small, steers}, corpus};
}

TEST(Explorer, ARoundDependsOnItsSeedAndNumberAlone) {
  Branches unused;
  const Explorer explorer = explorer_of("tfl.strided_slice", 1);
  const Round round = Round().next();
  const std::vector<Golden> cases = explorer.cases_of(round, unused);
  EXPECT_NE(cases, explorer.cases_of({}, unused));
  EXPECT_EQ(cases, explorer.cases_of(round, unused));
  EXPECT_NE(cases, explorer_of("tfl.strided_slice", 2).cases_of(round, unused));
  const auto gates = [](const Golden& golden) { return Gate{}.holds(golden.level); };
  EXPECT_EQ(std::ranges::count_if(cases, gates), round.size);
}

TEST(Explorer, SteeringReachesMore) {
  const auto marks_reached = [](bool steers, std::uint64_t seed) {
    Branches unused;
    Rarity rarity;
    const Explorer explorer = explorer_of("tfl.sub", seed, steers);
    for (const Golden& golden : explorer.cases_of({0, 0, 2048}, unused)) {
      if (Gate{}.holds(golden.level)) rarity.add(Reach::of(golden));
    }
    int marks = 0;
    for (int mark = 0; mark <= UINT16_MAX; ++mark)
      marks += rarity.times(static_cast<Rarity::Mark>(mark)) > 0 ? 1 : 0;
    return marks;
  };
  int gain = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed)
    gain += marks_reached(true, seed) - marks_reached(false, seed);
  EXPECT_GT(gain, 0);
}

TEST(Explorer, DrawsNoEmptyResultWithVastExtents) {
  Case entry(find_op(all_ops(), "tfl.pad"));
  Tensor paddings(kI32, {2, 2});
  paddings.set_bits(0, INT32_MAX / 2);
  entry.inputs = {Tensor(kF32, {1, 0}), paddings};
  Branches unused;
  const Explorer explorer = explorer_of("tfl.pad", 1, true, {make_golden(entry, kDefaultProfile)});
  for (const Golden& golden : explorer.cases_of({0, 0, 500}, unused)) {
    const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
    for (const std::int64_t extent : outputs ? outputs->front().tensor().shape() : Shape())
      EXPECT_LT(extent, INT32_MAX / 2);
  }
}

TEST(Explorer, MutatesTheCorpus) {
  Case entry(find_op(all_ops(), "affine.simplify"));
  entry.attributes.set("map", "(d0) -> (d0 * 424242 + d0 mod 3)");
  Branches unused;
  const std::vector<Golden> cases =
      explorer_of("affine.simplify", 1, true, {make_golden(entry, kDefaultProfile)})
          .cases_of({0, 0, 200}, unused);
  EXPECT_GT(std::ranges::count_if(cases,
                                  [&](const Golden& golden) {
                                    return to_line(golden).find("424242") != std::string::npos &&
                                           golden.test.attributes != entry.attributes;
                                  }),
            10);
}

}  // namespace
}  // namespace assay
