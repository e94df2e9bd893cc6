#include <bit>
#include <cstdlib>

#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"
#include "reference/patterns/slice.h"
#include "reference/patterns/slice_axis.h"

namespace assay::tfl::strided_slice {
using namespace frame;
using namespace slicing;
namespace {

using enum Entry::Kind;

constexpr Input x{0, "x"};
constexpr Output y{0, "y", [](const Case& c, const MaybeQuantized&) { return c[x].quantization; }};

bool has_offset(const Case& c) { return c.attributes.get<bool>("offset"); }
const Integers& list(const Case& c, std::string_view name) {
  return c.attributes.get<Integers>(name);
}

Movement movement(const Case& c, std::size_t /*output*/) {
  Slice slice = slice_of(c);
  Movement own{std::move(slice.shape)};
  for (const Cut& cut : slice.cuts) own.walks.push_back({cut.start, cut.stride, cut.length});
  return own;
}

// A range on each axis, in either direction.
void draw_ranges(Random& random, Case& c) {
  std::array<Integers, 3> lists;
  for (const std::int64_t extent : c[x].shape()) {
    const std::int64_t stride = random.pick({1, 1, 1, 2, 3, -1, -2});
    const std::int64_t skipped = random.between(0, extent / 3);
    lists[0].push_back(stride > 0 ? skipped : extent - 1 - skipped);
    lists[1].push_back(stride > 0 ? extent : -extent - 1);
    lists[2].push_back(stride);
  }
  c.attributes.set("begin", lists[0]);
  c.attributes.set("end", lists[1]);
  c.attributes.set("strides", lists[2]);
}

constexpr Condition kOneLength{
    "`begin`, `end` and `strides` have one length, which is at most 31", [](const Case& c) {
      const std::array n{list(c, "begin").size(), list(c, "end").size(), list(c, "strides").size()};
      return unless(n[0] == n[1] && n[0] == n[2] && n[0] <= 31, "begin, end and strides have ",
                    n[0], ", ", n[1], " and ", n[2], " entries, and need one length of at most 31");
    }};

constexpr Condition kOneEllipsis{
    "`ellipsis_mask` has at most one of its 32 bits set", [](const Case& c) {
      const std::uint32_t mask = mask_of(c, "ellipsis_mask");
      return unless(std::popcount(mask) <= 1, "ellipsis_mask ", mask, " has more than one bit set");
    }};

constexpr Condition kEnoughAxes{
    "There are no more shrink and range entries than x has axes", [](const Case& c) {
      const auto indexed = std::ranges::count_if(
          entries_of(c), [](const Entry& one) { return one.kind == shrink || one.kind == range; });
      return unless(std::cmp_less_equal(indexed, c[x].rank()), indexed,
                    " shrink and range entries for rank ", c[x].rank());
    }};

// The first breach by an entry that indexes an axis.
template <Breach (*check)(const Entry& entry, const Cut& cut, std::int64_t extent)>
Breach each_entry(const Case& c) {
  Breach found;
  any_indexed_axis(slice_of(c), [&](const Entry& entry, const Cut& cut, std::size_t axis) {
    found = check(entry, cut, c[x].shape()[axis]);
    return found.has_value();
  });
  return found;
}

Breach check_stride(const Entry& entry, const Cut& cut, std::int64_t /*extent*/) {
  return unless(entry.stride != 0, "strides[", *cut.entry, "] is 0");
}

Breach check_direction(const Entry& entry, const Cut& cut, std::int64_t /*extent*/) {
  return unless(entry.kind != shrink || entry.stride > 0, "entry ", *cut.entry,
                " shrinks its axis with stride ", entry.stride);
}

Breach check_index(const Entry& entry, const Cut& cut, std::int64_t extent) {
  return unless(entry.kind != shrink || (cut.start >= 0 && cut.start < extent), "entry ",
                *cut.entry, " takes index ", entry.begin, " of an axis of extent ", extent);
}

Breach check_stop(const Entry& entry, const Cut& cut, std::int64_t extent) {
  if (entry.kind != range) return std::nullopt;
  if (entry.end_masked) return text("offset meets end_mask at entry ", *cut.entry);
  return unless(offset_is_defined(cut.start + entry.end, extent, entry.stride), "entry ",
                *cut.entry, " stops at ", cut.start + entry.end, ", outside its axis");
}

constexpr Condition kNonZeroStride{"The stride of a shrink or range entry is not 0",
                                   each_entry<check_stride>};
constexpr Condition kForwardShrink{"The stride of a shrink entry is not negative",
                                   each_entry<check_direction>};
constexpr Condition kShrinkInRange{"The index of a shrink entry lies within its axis",
                                   each_entry<check_index>};

// Elsewhere, TFLite's shape and its copy loop contradict each other.
constexpr Condition kOffsetDomain{
    "With `offset`, each axis has a shrink or range entry, and each range stops within its axis "
    "and has no `end_mask`",
    [](const Case& c) -> Breach {
      if (!has_offset(c)) return std::nullopt;
      const Slice slice = slice_of(c);
      if (slice.entries.size() != c[x].rank() || slice.count(ellipsis) + slice.count(new_axis) > 0)
        return "offset needs one shrink or range entry for each axis";
      return each_entry<check_stop>(c);
    }};

constexpr Condition kPerTensor{
    "x has at most one scale",
    [](const Case& c) { return unless(!is_per_axis(c[x].quantization), "x has several scales"); }};

bool is_beyond_micro_runtimes(const Case& c) {
  const Slice slice = slice_of(c);
  return slice.whole_axes() > 0 || slice.count(new_axis) > 0 || has_offset(c) || c[x].rank() > 4;
}

// onert-micro adds the stride to a position in the whole tensor, not just in its axis.
bool overflows_int32_index(const Case& c) {
  const auto lanes = static_cast<std::int64_t>(c[x].size());
  return any_indexed_axis(slice_of(c), [&](const Entry& entry, const Cut& cut, std::size_t axis) {
    const std::int64_t next_extent = axis + 1 < c[x].rank() ? c[x].shape()[axis + 1] : 0;
    return std::max(cut.start, lanes - 1) + entry.stride > INT32_MAX ||
           std::abs(entry.stride) * next_extent >= 1 << 30;
  });
}

bool trips_xnnpack_delegate(const Case& c) {
  const ElementType type = c[x].type();
  if (type != kF32 && !(c[x].quantization && (type == kI8 || type == kUI8))) return false;
  const Slice slice = slice_of(c);
  const auto is_plain = [](const Entry& entry) { return entry.kind == range && entry.stride == 1; };
  const auto begins_before = [&](const Entry& entry, const Cut&, std::size_t axis) {
    return !entry.begin_masked && entry.begin < -c[x].shape()[axis];
  };
  return std::ranges::all_of(slice.entries, is_plain) &&
         (any_indexed_axis(slice, begins_before) || c[x].rank() == 0);
}

std::vector<Caveat> caveats() {
  return {{Level::disputed, "a shrink entry is under `begin_mask`, at an index other than 0",
           shrinks_under_begin_mask},
          {Level::disputed, "an ellipsis stands for no axes", has_empty_ellipsis},
          {Level::disputed,
           "a new-axis or ellipsis bit lies past the entries, but below the rank plus the new axes",
           has_mask_bit_on_implied_entry},
          {Level::extended,
           "an axis is taken whole, there is a new axis or `offset`, or the rank is above 4",
           is_beyond_micro_runtimes},
          {Level::extended,
           "a stride can take a position in x past 2^31 - 1, or times the next extent reaches 2^30",
           overflows_int32_index},
          {Level::extended,
           "an f32 or quantized 8-bit x has only ranges of stride 1, and rank 0 or a begin before "
           "its axis",
           trips_xnnpack_delegate}};
}

template <Entry::Kind kind>
std::int64_t entries_of_kind(const Case& c) {
  return std::ranges::count(entries_of(c), kind, &Entry::kind);
}

std::int64_t largest_stride(const Case& c) {
  std::int64_t largest = 1;
  for (const Cut& cut : slice_of(c).cuts) largest = std::max(largest, std::abs(cut.stride));
  return largest;
}

std::vector<Feature> features() {
  return {{"rank", "The rank of x", [](const Case& c) { return std::ssize(c[x].shape()); }},
          kElements,
          {"ellipsis", "The number of ellipsis entries", entries_of_kind<ellipsis>},
          {"new_axes", "The number of new-axis entries", entries_of_kind<new_axis>},
          {"shrinks", "The number of shrink entries", entries_of_kind<shrink>},
          {"whole_axes", "The number of axes that no entry indexes",
           [](const Case& c) { return slice_of(c).whole_axes(); }},
          {"reversed", "The number of axes that are read backward",
           [](const Case& c) {
             return std::ranges::count_if(slice_of(c).cuts,
                                          [](const Cut& cut) { return cut.stride < 0; });
           }},
          {"stride", "The largest size of a range's stride", largest_stride},
          {"offset", "1 if `offset` is set", number<has_offset>}};
}

constexpr std::array<std::string_view, 5> kMasks{"begin_mask", "ellipsis_mask", "end_mask",
                                                 "new_axis_mask", "shrink_axis_mask"};

template <std::size_t i>
constexpr ParameterSpec kShortMask{
    kMasks[i], "The low 16 bits of the attribute",
    [](const Case& c) { return Integers{static_cast<std::int16_t>(mask_of(c, kMasks[i]))}; },
    Held::int16};

// The fields of onert-micro's StridedSliceParams: five entries, 16-bit masks, and no offset.
std::vector<ParameterSpec> parameters() {
  return {{"start_indices", "`begin`, as the case has it",
           [](const Case& c) { return list(c, "begin"); }, Held::list, 5},
          {"stop_indices", "`end`, as the case has it",
           [](const Case& c) { return list(c, "end"); }, Held::list, 5},
          {"strides", "`strides`, as the case has it",
           [](const Case& c) { return list(c, "strides"); }, Held::list, 5},
          kShortMask<0>,
          kShortMask<1>,
          kShortMask<2>,
          kShortMask<3>,
          kShortMask<4>};
}

std::vector<AttributeSpec> attributes() {
  std::vector<AttributeSpec> all;
  for (const std::string_view name : {"begin", "end", "strides"})
    all.push_back({name, AttributeKind::integers, Integers{}});
  // Writers give the top bit of a mask as either sign.
  for (const std::string_view name :
       {"begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"})
    all.push_back({.name = name,
                   .kind = AttributeKind::integer,
                   .default_value = std::int64_t{0},
                   .max = UINT32_MAX});
  all.push_back({"offset", AttributeKind::boolean, false});
  return all;
}

int version(const Case& c) {
  if (has_offset(c)) return 8;
  if (c[x].type() == kUI32) return 7;
  if ((mask_of(c, "ellipsis_mask") | mask_of(c, "new_axis_mask")) != 0) return 6;
  if (c[x].rank() > 4) return 4;
  if (c[x].type() == kI1) return 3;
  return c[x].type() == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.strided_slice",
          .summary = "x[begin:end:strides] with five masks and offset: every element type",
          .inputs = {x},
          .outputs = {y},
          .attributes = attributes(),
          .builtin = {{"STRIDED_SLICE",
                       45,
                       "StridedSliceOptions",
                       32,
                       {{"begin_mask"},
                        {"end_mask"},
                        {"ellipsis_mask"},
                        {"new_axis_mask"},
                        {"shrink_axis_mask"},
                        {"offset"}},
                       version,
                       /*complete=*/nullptr,
                       /*constant_inputs=*/{"begin", "end", "strides"}}},
          .rules = {{"C7", kOperands},
                    {"C1", kOneLength},
                    {"C2", kOneEllipsis},
                    {"C3", kEnoughAxes},
                    {"C4", kNonZeroStride},
                    {"C5", kForwardShrink},
                    {"C6", kShrinkInRange},
                    {"U1", kOffsetDomain},
                    {"U2", kPerTensor}},
          .pattern = frame::gather({movement, slicing::notation, draw_ranges}),
          .forms = {{{any_type, any_type}, moved}},
          .caveats = caveats(),
          .features = features(),
          .parameters = parameters(),
          .can_be_prepared = [](const Case& c) {
            return list(c, "begin").size() <= 5 && c[x].rank() <= 5 && !has_offset(c);
          }};
}

}  // namespace assay::tfl::strided_slice
