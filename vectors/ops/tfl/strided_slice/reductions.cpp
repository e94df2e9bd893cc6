// An axis and its entry can only go, or get shorter, together.
#include "vectors/ops/tfl/strided_slice/reductions.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "vectors/cases/edits.h"

namespace assay::tfl::strided_slice {
namespace {

constexpr std::array<std::string_view, 3> kLists{"begin", "end", "strides"};
constexpr std::array<std::string_view, 5> kMasks{"begin_mask", "end_mask", "ellipsis_mask",
                                                 "new_axis_mask", "shrink_axis_mask"};
constexpr std::size_t kMaskBits = 32;

Case without_entry(Case test, std::size_t entry) {
  for (const std::string_view name : kLists) {
    Integers list = test.attributes.get<Integers>(name);
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(entry));
    test.attributes.set(name, list);
  }
  const std::int64_t below = (std::int64_t{1} << std::min(entry, kMaskBits)) - 1;
  for (const std::string_view name : kMasks) {
    const std::int64_t mask = test.attributes.get<std::int64_t>(name) & UINT32_MAX;
    test.attributes.set(name, (mask & below) | (mask >> 1 & ~below));
  }
  return test;
}

Case without_axis(Case test, std::size_t axis) {
  test.inputs[0] = squeezed(window(*test.inputs[0], axis, 0, 1), axis);
  return test;
}

template <typename Change>
Case with_bounds(Case test, std::size_t entry, Change change) {
  for (const std::string_view name : {"begin", "end"}) {
    Integers list = test.attributes.get<Integers>(name);
    list[entry] = std::clamp<std::int64_t>(change(list[entry]), INT32_MIN, INT32_MAX);
    test.attributes.set(name, list);
  }
  return test;
}

void add_shorter(std::vector<Case>& cases, const Case& test, std::size_t entry, std::size_t axis) {
  const Tensor& x = *test.inputs[0];
  const std::int64_t extent = x.shape()[axis];
  cases.push_back(with_bounds(test, entry, [&](std::int64_t i) { return i < 0 ? i + extent : i; }));
  for (const std::int64_t kept : shorter_extents(extent)) {
    const std::int64_t cut = extent - kept;
    cases.push_back(
        with_bounds(test, entry, [&](std::int64_t i) { return std::clamp(i, -kept, kept); }));
    cases.back().inputs[0] = window(x, axis, 0, kept);
    cases.push_back(
        with_bounds(test, entry, [&](std::int64_t i) { return i >= cut ? i - cut : i; }));
    cases.back().inputs[0] = window(x, axis, cut, kept);
  }
}

// With none of its mask bits.
Case with_entry(Case test, std::size_t entry, const std::array<std::int64_t, 3>& values) {
  for (std::size_t i = 0; i < kLists.size(); ++i) {
    Integers list = test.attributes.get<Integers>(kLists[i]);
    list[entry] = values[i];
    test.attributes.set(kLists[i], list);
  }
  const std::int64_t others = UINT32_MAX & ~(std::int64_t{1} << std::min(entry, kMaskBits));
  for (const std::string_view name : kMasks)
    test.attributes.set(name, test.attributes.get<std::int64_t>(name) & others);
  return test;
}

}  // namespace

std::vector<Case> reductions(const Case& valid) {
  const std::size_t entries = valid.attributes.get<Integers>("begin").size();
  const Shape& shape = valid.inputs[0]->shape();
  std::vector<Case> cases;
  // Past an ellipsis or a new axis, an entry's axis is no longer the one at its own position.
  const auto for_each_pair = [&](const auto& visit) {
    const bool is_shifted = valid.attributes.get<std::int64_t>("ellipsis_mask") != 0 ||
                            valid.attributes.get<std::int64_t>("new_axis_mask") != 0;
    for (std::size_t entry = 0; entry < entries; ++entry) {
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (axis == entry || (is_shifted && valid.input_lanes() <= kSmallCase)) visit(entry, axis);
      }
    }
  };
  for_each_pair([&](std::size_t entry, std::size_t axis) {
    cases.push_back(without_axis(without_entry(valid, entry), axis));
  });
  for (std::size_t entry = 0; entry < entries; ++entry)
    cases.push_back(without_entry(valid, entry));
  for_each_pair([&](std::size_t entry, std::size_t axis) {
    const std::int64_t stride = valid.attributes.get<Integers>("strides")[entry];
    for (const std::int64_t step :
         {std::int64_t{1}, std::min<std::int64_t>(std::abs(stride), INT32_MAX)}) {
      for (const std::int64_t end : {std::int64_t{1}, shape[axis]})
        cases.push_back(with_entry(valid, entry, {0, end, step}));
    }
    // A stride needs an axis that is longer than it, so the two get short together.
    for (const std::int64_t step : shorter_extents(std::min(std::abs(stride), shape[axis]))) {
      cases.push_back(with_entry(valid, entry, {0, step + 1, step}));
      cases.back().inputs[0] = window(*valid.inputs[0], axis, 0, step + 1);
    }
    add_shorter(cases, valid, entry, axis);
  });
  return cases;
}

}  // namespace assay::tfl::strided_slice
