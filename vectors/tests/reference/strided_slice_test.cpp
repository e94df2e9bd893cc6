#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "reference/patterns/slice.h"
#include "reference/registry/descriptors.h"
#include "vectors/ops/tfl/strided_slice/recipe.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay::tfl::strided_slice {
using namespace slicing;
namespace {

// On x = 1, 2, 3, ...
Case counting(const Recipe& recipe, ElementType type = kI32) {
  Random random(0, "");
  Case test = recipe.make(random, type);
  for (std::size_t lane = 0; lane < test.inputs[0]->size(); ++lane)
    test.inputs[0]->set_bits(lane, lane + 1);
  return test;
}

Tensor slice(const Tensor& x, const std::vector<RawEntry>& entries) {
  Case test = counting({{}, entries});
  test.inputs[0] = x;
  return result_of(test);
}

void expect_slice(const Recipe& recipe, const Shape& shape, const Integers& values, Level level) {
  const Case test = counting(recipe);
  EXPECT_EQ(result_of(test).shape(), shape) << test;
  EXPECT_EQ(integers_of(result_of(test)), values) << test;
  EXPECT_EQ(descriptor().level(test), level) << test;
}

TEST(StridedSlice, GivesTensorFlowsAnswerWhereOthersDepart) {
  using enum Level;
  expect_slice({{3, 2}, {{.begin = -1, .shrink = true}, whole(2)}}, {2}, {5, 6}, core);
  expect_slice({{4}, {{.stride = -1, .begin_mask = true, .end_mask = true}}}, {4}, {4, 3, 2, 1},
               core);
  expect_slice({{4}, {{3, 0, INT32_MIN}}}, {1}, {4}, core);
  expect_slice({{}}, {}, {1}, core);
  expect_slice({{4}, {{.begin = 2, .begin_mask = true, .shrink = true}}}, {}, {3}, disputed);
  expect_slice({{2}, {{.ellipsis = true}, {1, 2}}}, {1}, {2}, disputed);
  expect_slice({{2, 2}, {{1, 2}}}, {1, 2}, {3, 4}, extended);
  expect_slice({{2}, {{.new_axis = true}, whole(2)}}, {1, 2}, {1, 2}, extended);
  expect_slice({{4}, {{1, 2}}, true}, {2}, {2, 3}, extended);
  expect_slice({{4}, {{1, 4, INT32_MAX}}}, {1}, {2}, extended);
  expect_slice({{2, 2}, {{0, 2, 1 << 30}, whole(2)}}, {1, 2}, {1, 2}, extended);
  EXPECT_EQ(descriptor().level(counting({{4}, {{-9, 3}}}, kF32)), extended);
  EXPECT_EQ(descriptor().level(counting({{4}, {{-9, 3}}}, kI32)), core);
}

TEST(StridedSlice, AnEmptyTensorMayHaveHugeExtents) {
  const Tensor x(kI8, {INT32_MAX, INT32_MAX, INT32_MAX, 0});
  EXPECT_EQ(slice(x, {{-1, 0, -2}}).shape(), (Shape{INT32_MAX / 2, INT32_MAX, INT32_MAX, 0}));
}

// The range that takes `length` elements from `start` on.
RawEntry walking(std::int64_t start, std::int64_t stride, std::int64_t length) {
  const std::int64_t stop = start + length * stride;
  return length == 0
             ? RawEntry{}
             : RawEntry{.begin = start, .end = stop, .stride = stride, .end_mask = stop < 0};
}

RC_GTEST_PROP(StridedSlice, ASliceOfASliceIsOneSlice, ()) {
  Random random = *any_random();
  const Case first = counting(ranges_over(random, small_shape(random, random.below(5))));
  Case second = counting(ranges_over(random, result_of(first).shape()));
  second.inputs[0] = result_of(first);
  std::vector<RawEntry> composed;
  for (std::size_t axis = 0; axis < first.inputs[0]->rank(); ++axis) {
    const Cut outer = slice_of(first).cuts[axis];
    const Cut inner = slice_of(second).cuts[axis];
    composed.push_back(walking(outer.start + inner.start * outer.stride,
                               outer.stride * inner.stride, inner.length));
  }
  RC_ASSERT(slice(*first.inputs[0], composed) == result_of(second));
}

RC_GTEST_PROP(StridedSlice, ReversingTwiceChangesNothing, ()) {
  const Tensor x = *(*any_case(descriptor())).inputs[0];
  const std::vector<RawEntry> reversed(x.rank(),
                                       {.stride = -1, .begin_mask = true, .end_mask = true});
  RC_ASSERT(slice(slice(x, reversed), reversed) == x);
  RC_ASSERT(slice(x, {}) == x);
}

RC_GTEST_PROP(StridedSlice, TheTwoSidesOfAnyCutMakeTheWhole, (std::int32_t far)) {
  const Tensor x = *counting({{*rc::gen::inRange(0, 9), 2}}).inputs[0];
  const std::int64_t cut = *rc::gen::element(far, far % 12);
  Integers joined = integers_of(slice(x, {{.end = cut, .begin_mask = true}}));
  for (const std::int64_t value : integers_of(slice(x, {{.begin = cut, .end_mask = true}})))
    joined.push_back(value);
  RC_ASSERT(joined == integers_of(x));
}

RC_GTEST_PROP(StridedSlice, EveryFormIsPlainRangesAndAReshape, ()) {
  const Case test = *valid_case(descriptor());
  std::vector<RawEntry> ranges;
  for (const Cut& walk : slice_of(test).cuts) {
    ranges.push_back(walking(walk.start, walk.length > 1 ? walk.stride : 1, walk.length));
  }
  RC_ASSERT(integers_of(slice(*test.inputs[0], ranges)) == integers_of(result_of(test)));
}

}  // namespace
}  // namespace assay::tfl::strided_slice
