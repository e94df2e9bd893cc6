#include "reference/ops/tfl/strided_slice/descriptor.h"

#include <algorithm>
#include <cstdlib>

#include "reference/ops/tfl/strided_slice/evaluate.h"
#include "reference/ops/tfl/strided_slice/level.h"
#include "reference/ops/tfl/strided_slice/plan.h"
#include "reference/ops/tfl/strided_slice/rules.h"

namespace assay::tfl::strided_slice {
namespace {

std::vector<AttributeSpec> attributes() {
  const auto list = [](std::string_view name) {
    return AttributeSpec{name, AttributeKind::integers, Integers{}};
  };
  // Writers give the top bit as either sign.
  const auto mask = [](std::string_view name) {
    return AttributeSpec{.name = name,
                         .kind = AttributeKind::integer,
                         .default_value = std::int64_t{0},
                         .max = UINT32_MAX};
  };
  return {list("begin"),
          list("end"),
          list("strides"),
          mask("begin_mask"),
          mask("end_mask"),
          mask("ellipsis_mask"),
          mask("new_axis_mask"),
          mask("shrink_axis_mask"),
          {"offset", AttributeKind::boolean, false}};
}

template <Entry::Kind kind>
std::int64_t entries_of_kind(const Case& test) {
  return slice_of(test).count(kind);
}

std::int64_t largest_stride(const Case& test) {
  std::int64_t largest = 1;
  for (const Walk& walk : slice_of(test).walks) largest = std::max(largest, std::abs(walk.stride));
  return largest;
}

std::vector<Feature> features() {
  return {
      {"rank", "rank of the input",
       [](const Case& test) { return static_cast<std::int64_t>(test.inputs[0]->rank()); }},
      {"elements", "lanes of the result",
       [](const Case& test) {
         return static_cast<std::int64_t>(element_count(slice_of(test).shape));
       }},
      {"ellipsis", "ellipsis entries", entries_of_kind<Entry::Kind::ellipsis>},
      {"new_axes", "new-axis entries", entries_of_kind<Entry::Kind::new_axis>},
      {"shrinks", "shrink entries", entries_of_kind<Entry::Kind::shrink>},
      {"whole_axes", "axes that no entry indexes",
       [](const Case& test) { return slice_of(test).whole_axes(); }},
      {"reversed", "axes walked backward",
       [](const Case& test) -> std::int64_t {
         return std::ranges::count_if(slice_of(test).walks,
                                      [](const Walk& walk) { return walk.stride < 0; });
       }},
      {"stride", "largest size of a range's stride", largest_stride},
      {"offset", "1 if offset is set",
       [](const Case& test) -> std::int64_t {
         return test.attributes.get<bool>("offset") ? 1 : 0;
       }},
  };
}

// The fields of onert-micro's StridedSliceParams: five entries, 16-bit masks, no offset.
std::optional<Prepared> prepare(const Case& valid, const Profile& /*profile*/) {
  constexpr std::size_t kCapacity = 5;
  const Attributes& attrs = valid.attributes;
  if (attrs.get<Integers>("begin").size() > kCapacity || valid.inputs[0]->rank() > kCapacity ||
      attrs.get<bool>("offset")) {
    return std::nullopt;
  }
  const auto mask = [&](std::string_view name) {
    return Parameter{name, {static_cast<std::int16_t>(mask_of(valid, name))}};
  };
  return Prepared{{"start_indices", attrs.get<Integers>("begin")},
                  {"stop_indices", attrs.get<Integers>("end")},
                  {"strides", attrs.get<Integers>("strides")},
                  mask("begin_mask"),
                  mask("ellipsis_mask"),
                  mask("end_mask"),
                  mask("new_axis_mask"),
                  mask("shrink_axis_mask")};
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op{
      .name = "tfl.strided_slice",
      .summary = "x[begin:end:strides] with five masks and offset: every element type",
      .input_roles = {"x"},
      .attributes = attributes(),
      .rules = {kOneLength, kOneEllipsis, kEnoughAxes, kNonZeroStride, kForwardShrink,
                kShrinkInRange, kOneInput, kOffsetDomain, kPerTensor},
      .features = features(),
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return std::holds_alternative<Slice>(make_plan(test)); },
      .level = level,
      .prepare = prepare,
      .describe_lane = describe_lane};
  return op;
}

}  // namespace assay::tfl::strided_slice
