// A second opinion on tfl.strided_slice, from Eigen's stridedSlice.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <optional>
#include <string>
#include <unsupported/Eigen/CXX11/Tensor>
#include <utility>
#include <vector>

#include "oracle/opinion/question.h"
#include "oracle/opinion/refusal.h"

namespace assay::opinion::tfl::strided_slice {
namespace {

// Eigen compiles an expression anew for each rank, which is slow. So every shape loses its axes of
// extent 1 and is then padded to a single rank.
constexpr int kEigenRank = 8;
using Positions = Eigen::Tensor<Eigen::Index, kEigenRank, Eigen::RowMajor>;

// Bit i of a mask belongs to entry i of the vectors, not to axis i.
struct SliceSpec {
  Integers begin{};
  Integers end{};
  Integers strides{};
  std::uint32_t begin_mask = 0;
  std::uint32_t end_mask = 0;
  std::uint32_t ellipsis_mask = 0;
  std::uint32_t new_axis_mask = 0;
  std::uint32_t shrink_axis_mask = 0;
  bool offset = false;
};

enum class Kind { ellipsis, new_axis, shrink, range };

struct Entry {
  Kind kind = Kind::ellipsis;
  std::optional<std::int64_t> begin, end;  // absent when masked
  std::int64_t stride = 1;

  bool takes_one_axis() const { return kind == Kind::shrink || kind == Kind::range; }
};

// The visits to one input axis, as Eigen wants them: it does not wrap negative indices.
struct Walk {
  std::int64_t start = 0;
  std::int64_t stop = 0;
  std::int64_t stride = 1;

  std::int64_t length() const {
    const std::int64_t distance = stride > 0 ? stop - start : start - stop;
    return distance > 0 ? 1 + (distance - 1) / std::abs(stride) : 0;
  }
};

Entry entry_at(const SliceSpec& spec, std::size_t i) {
  const auto is_set = [i](std::uint32_t mask) { return (mask >> i & 1U) != 0; };
  if (is_set(spec.ellipsis_mask)) return {Kind::ellipsis, {}, {}, 1};
  if (is_set(spec.new_axis_mask)) return {Kind::new_axis, {}, {}, 1};
  if (is_set(spec.shrink_axis_mask)) return {Kind::shrink, spec.begin[i], {}, spec.strides[i]};
  Entry range{Kind::range, {}, {}, spec.strides[i]};
  if (!is_set(spec.begin_mask)) range.begin = spec.begin[i];
  if (!is_set(spec.end_mask)) range.end = spec.end[i];
  return range;
}

std::int64_t wrapped(std::int64_t index, std::int64_t extent) {
  return index < 0 ? index + extent : index;
}

// Nothing if `offset` is outside its domain.
std::optional<Walk> range_walk(const Entry& entry, std::int64_t extent, bool offset) {
  const bool forward = entry.stride > 0;
  const std::int64_t low = forward ? 0 : -1;
  const std::int64_t high = low + extent;
  // Any longer stride also visits just one element, and could overflow Eigen's index arithmetic.
  const std::int64_t longest = std::max<std::int64_t>(extent, 1);
  Walk walk{forward ? low : high, forward ? high : low,
            std::clamp(entry.stride, -longest, longest)};
  if (entry.begin) walk.start = std::clamp(wrapped(*entry.begin, extent), low, high);
  if (offset) {
    if (!entry.end || *entry.end < -walk.start || *entry.end > high - walk.start)
      return std::nullopt;
    walk.stop = walk.start + *entry.end;
  } else if (entry.end) {
    walk.stop = std::clamp(wrapped(*entry.end, extent), low, high);
  }
  return walk;
}

// Slicing positions instead of values lets one Eigen expression serve every element size.
Positions sliced_positions(const Shape& input_shape, const std::vector<Walk>& walks) {
  using Indices = Eigen::DSizes<Eigen::Index, kEigenRank>;
  Indices extents;
  Indices starts;
  Indices stops;
  Indices strides;
  extents.fill(1);
  starts.fill(0);
  stops.fill(1);
  strides.fill(1);
  std::size_t slot = 0;
  for (std::size_t axis = 0; axis < input_shape.size(); ++axis) {
    if (input_shape[axis] == 1) continue;
    extents[slot] = input_shape[axis];
    starts[slot] = walks[axis].start;
    stops[slot] = walks[axis].stop;
    strides[slot] = walks[axis].stride;
    ++slot;
  }
  Positions positions(extents);
  std::iota(positions.data(), positions.data() + positions.size(), Eigen::Index{0});
  return positions.stridedSlice(starts, stops, strides);
}

Opinion copy_out(const Operand& x, const std::vector<Walk>& walks, const Shape& result_shape) {
  Output result{result_shape, {}};
  if (std::ranges::count(result_shape, 0) > 0) return computed(std::move(result));
  if (std::ssize(x.shape) - std::ranges::count(x.shape, 1) > kEigenRank)
    return beyond_limits("more than " + std::to_string(kEigenRank) +
                         " axes have an extent above 1");

  const Positions positions = sliced_positions(x.shape, walks);
  const auto* input = static_cast<const std::byte*>(x.data);
  const std::size_t size = x.element_size;
  result.data.resize(positions.size() * size);
  for (Eigen::Index i = 0; i < positions.size(); ++i)
    std::memcpy(&result.data[i * size], input + positions.data()[i] * size, size);
  return computed(std::move(result));
}

Opinion slice(const Operand& x, std::vector<Entry> entries, bool offset) {
  const std::ptrdiff_t axes_taken = std::ranges::count_if(entries, &Entry::takes_one_axis);
  const std::ptrdiff_t ellipsis_width = std::ssize(x.shape) - axes_taken;
  if (ellipsis_width < 0) return rejected("R3: there are more shrink and range entries than axes");
  const bool one_entry_per_axis = ellipsis_width == 0 && axes_taken == std::ssize(entries);
  if (std::ranges::count(entries, Kind::ellipsis, &Entry::kind) == 0)
    entries.push_back({Kind::ellipsis, {}, {}, 1});

  std::vector<Walk> walks;
  Shape result_shape;
  bool offset_leaves_axis = false;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    if (entry.kind == Kind::new_axis) {
      result_shape.push_back(1);
      continue;
    }
    if (entry.kind == Kind::ellipsis) {
      for (std::ptrdiff_t taken = 0; taken < ellipsis_width; ++taken) {
        result_shape.push_back(x.shape[walks.size()]);
        walks.push_back({0, result_shape.back(), 1});
      }
      continue;
    }
    const std::int64_t extent = x.shape[walks.size()];
    const std::string place = "entry " + std::to_string(i);
    if (entry.stride == 0) return rejected("R4: " + place + " has stride 0");
    if (entry.kind == Kind::shrink) {
      if (entry.stride < 0) return rejected("R5: " + place + " shrinks with a negative stride");
      const std::int64_t index = wrapped(*entry.begin, extent);
      if (index < 0 || index >= extent) return rejected("R6: " + place + " is outside its axis");
      walks.push_back({index, index + 1, 1});
    } else {
      // Carry on past an undefined walk, because a later entry may still be rejected.
      const std::optional<Walk> walk = range_walk(entry, extent, offset);
      if (!walk) offset_leaves_axis = true;
      walks.push_back(walk.value_or(Walk{}));
      result_shape.push_back(walks.back().length());
    }
  }
  if (offset_leaves_axis) return undefined("offset has an end that is masked or outside its axis");
  if (offset && !one_entry_per_axis)
    return undefined("offset needs one shrink or range entry for each axis, and no other entry");
  if (x.scales.size() > 1) return undefined("the input has per-axis scales");
  return copy_out(x, walks, result_shape);
}

SliceSpec spec_of(const AttributeLookup& attributes) {
  const auto mask = [&](const char* name) {
    return static_cast<std::uint32_t>(attributes.integer(name));
  };
  return {
      attributes.integers("begin"), attributes.integers("end"), attributes.integers("strides"),
      mask("begin_mask"),           mask("end_mask"),           mask("ellipsis_mask"),
      mask("new_axis_mask"),        mask("shrink_axis_mask"),   attributes.integer("offset") != 0};
}

// A case that is both rejected and undefined is reported as rejected.
Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const SliceSpec spec = spec_of(question.attributes);
  const std::size_t count = spec.begin.size();
  if (spec.end.size() != count || spec.strides.size() != count)
    return rejected("R1: begin, end and strides differ in length");
  if (count > 31) return rejected("R1: there are more than 31 entries");
  if (std::popcount(spec.ellipsis_mask) > 1) return rejected("R2: there is more than one ellipsis");

  std::vector<Entry> entries;
  entries.reserve(count);
  for (std::size_t i = 0; i < count; ++i) entries.push_back(entry_at(spec, i));
  return slice(question.input(0), std::move(entries), spec.offset);
}

}  // namespace

Methods methods() { return {{answer}, "rank<=8"}; }

}  // namespace assay::opinion::tfl::strided_slice
