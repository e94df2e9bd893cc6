#include "vectors/runtimes/tflm.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "reference/frame/operands.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/slice.h"
#include "vectors/cases/edits.h"
#include "vectors/runtimes/slice_loops.h"

namespace assay::runtimes::tflm {
namespace {

// Shapes side by side on the stack, by 32-bit word. Each has eight words: its rank, room for
// six extents, and one of padding. So an eighth extent and the next shape's rank are one word.
class Frame {
 public:
  static constexpr std::size_t kSlot = 8;

  void write(std::size_t slot, const Shape& shape) {
    words_[slot * kSlot] = std::ssize(shape);
    for (std::size_t i = 0; i < shape.size(); ++i) words_[slot * kSlot + 1 + i] = shape[i];
  }
  void write_word(std::size_t word, std::int64_t value) { words_[word] = value; }

  std::optional<std::int64_t> word(std::size_t position) const {
    const auto found = words_.find(position);
    return found == words_.end() ? std::nullopt : std::optional(found->second);
  }
  std::int64_t extent(std::size_t slot, std::size_t axis) const {
    return words_.at(slot * kSlot + 1 + axis);
  }

  // Nothing if its rank now reaches words that nobody wrote.
  std::optional<Shape> read(std::size_t slot) const {
    Shape shape;
    for (std::size_t i = 0; std::cmp_less(i, words_.at(slot * kSlot)); ++i) {
      if (!word(slot * kSlot + 1 + i)) return std::nullopt;
      shape.push_back(extent(slot, i));
    }
    return shape;
  }

 private:
  std::map<std::size_t, std::int64_t> words_;
};

Shape padded_to(std::size_t rank, Shape shape) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

struct BroadcastLoop {
  std::array<std::int64_t, 2> steps;  // in a and in b
  std::int64_t turns;
};

// The innermost first. The kernel pads the shapes to one rank in a second frame, where those of y,
// a and b lie in that order, and merges neighbouring axes that broadcast alike.
std::vector<BroadcastLoop> broadcast_loops(const std::array<Shape, 3>& y_a_b, bool steps_follow) {
  const std::size_t rank = std::max({y_a_b[0].size(), y_a_b[1].size(), y_a_b[2].size()});
  Frame frame;
  for (std::size_t slot = 0; slot < 3; ++slot) frame.write(slot, padded_to(rank, y_a_b[slot]));
  constexpr std::size_t kSteps = 3 * Frame::kSlot;
  constexpr std::int64_t kFar = INT32_MAX;
  std::vector<BroadcastLoop> loops;
  std::array<std::int64_t, 2> passed{1, 1};
  for (std::size_t axis = rank; axis-- > 0;) {
    BroadcastLoop loop{{}, frame.extent(0, axis)};
    if (loop.turns == 0) return {};
    bool is_alike = !loops.empty();
    for (std::size_t i = 0; i < 2; ++i) {
      const std::int64_t extent = frame.extent(i + 1, axis);
      if (extent == 0) return {};
      loop.steps[i] = extent == 1 && loop.turns != 1 ? 0 : passed[i];
      is_alike = is_alike && (loop.steps[i] == 0) == (loops.back().steps[i] == 0);
      passed[i] = std::min(passed[i] * extent, kFar);
    }
    if (!loops.empty() && (is_alike || loop.turns == 1)) {
      loops.back().turns = std::min(loops.back().turns * loop.turns, kFar);
      continue;
    }
    if (steps_follow) {  // a's, of 64 bits each, are written over the extents of b not yet read
      frame.write_word(kSteps + 2 * loops.size(), loop.steps[0]);
      frame.write_word(kSteps + 2 * loops.size() + 1, 0);
    }
    loops.push_back(loop);
  }
  // The innermost loop takes it that one operand moves.
  if (!loops.empty() && loops[0].steps[0] == 0) loops[0].steps[1] = 1;
  return loops;
}

// For each lane of y that is written, the lanes of a and b from which it is made.
std::vector<std::array<std::int64_t, 2>> operand_lanes(const std::vector<BroadcastLoop>& loops,
                                                       std::size_t lanes) {
  std::vector<std::array<std::int64_t, 2>> all;
  for (std::size_t lane = 0; !loops.empty() && loops[0].turns > 0 && lane < lanes; ++lane) {
    std::array<std::int64_t, 2> sources{};
    auto rest = static_cast<std::int64_t>(lane);
    for (const BroadcastLoop& loop : loops) {
      for (std::size_t i = 0; i < 2; ++i) sources[i] += rest % loop.turns * loop.steps[i];
      rest /= loop.turns;
    }
    if (rest > 0) break;
    all.push_back(sources);
  }
  return all;
}

// The quantized SUB and MUL keep their parameters just past four shapes: a word of no account, the
// offsets of a and b, and then what makes the output.
constexpr std::size_t kOffsets = 4 * Frame::kSlot + 1;

// Those two first compare the padded shapes of a and b, in the same frame. Nothing if that spills
// stray words into the parameters.
std::optional<bool> finds_one_shape(Frame& frame, const Shape& a, const Shape& b) {
  frame.write(1, b);
  frame.write(0, a);
  const std::size_t rank = std::max<std::size_t>(a.size(), frame.word(Frame::kSlot).value_or(0));
  if (rank > kMaxRank) return std::nullopt;
  frame.write(2, padded_to(rank, a));
  const std::optional<Shape> of_b = frame.read(1);
  if (!of_b) return rank <= Frame::kSlot ? std::optional(false) : std::nullopt;
  frame.write(3, padded_to(rank, *of_b));
  return frame.read(2) == frame.read(3);
}

// Nothing if they depend on stray words.
std::optional<std::vector<BroadcastLoop>> loops_of(Frame& frame, const Tensor& a, const Tensor& b,
                                                   const Shape& y, bool compares_in_frame) {
  std::vector<BroadcastLoop> side_by_side{{{1, 1}, static_cast<std::int64_t>(a.size())}};
  if (compares_in_frame) {
    const std::optional<bool> is_one_shape = finds_one_shape(frame, a.shape(), b.shape());
    if (!is_one_shape) return std::nullopt;
    if (*is_one_shape) return side_by_side;
  } else if (a.shape() == b.shape() && a.rank() < 2 * Frame::kSlot) {
    return side_by_side;
  }
  frame.write(3, y);
  frame.write(2, b.shape());
  frame.write(1, a.shape());
  const std::optional<Shape> of_b = frame.read(2);
  const std::optional<Shape> of_y = frame.read(3);
  if (!of_b || !of_y) return std::nullopt;
  return broadcast_loops({*of_y, a.shape(), *of_b}, a.type() != kF32);
}

bool deep_binary(const Case& valid, const Computed& got, bool offsets_follow) {
  const Tensor& a = *valid.inputs[0];
  const Tensor& b = *valid.inputs[1];
  const Tensor* y = only_output(valid, got);
  if (!y || y->shape() != frame::broadcast_shape(a.shape(), b.shape())) return false;
  Frame frame;
  const auto loops = loops_of(frame, a, b, y->shape(), offsets_follow);
  if (!loops || (offsets_follow && frame.word(kOffsets + 2))) return true;
  const auto sources = operand_lanes(*loops, y->size());

  Case pairs = valid;
  forget_output_shapes(pairs);
  std::vector<bool> is_stray(sources.size());
  for (std::size_t i = 0; i < 2; ++i) {
    const Tensor& x = *valid.inputs[i];
    Tensor& gathered =
        pairs.inputs[i].emplace(x.type(), Shape{std::ssize(sources)}, x.quantization);
    const auto offset = offsets_follow ? frame.word(kOffsets + i) : std::nullopt;
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      const std::size_t source = sources[lane][i];
      if (source >= x.size()) {
        is_stray[lane] = true;
      } else if (offset) {
        const std::int64_t moved =
            x.integer(source) + *offset + frame::per_tensor(x.quantization).zero_point;
        gathered.set_integer(lane, moved);
        if (gathered.integer(lane) != moved) is_stray[lane] = true;
      } else {
        gathered.set_bits(lane, x.bits(source));
      }
    }
  }
  const std::optional<ExpectedTensor> own = result_under(pairs, "tflm");
  if (!own) return false;
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    if (!is_stray[lane] && !own->allows(lane, y->bits(lane))) return false;
  }
  return true;
}

}  // namespace

// It refuses a slice unless its loops give the right shape.
bool slice(const Case& valid, const Computed& got) {
  const Tensor* y = only_output(valid, got);
  return y && y->shape() == slicing::slice_of(valid).shape &&
         slices_axis_by_axis(valid, *y, [](const SliceAxis& axis) { return SliceLoop::of(axis); });
}

bool deep_add(const Case& valid, const Computed& got) { return deep_binary(valid, got, false); }

bool deep_sub_or_mul(const Case& valid, const Computed& got) {
  const ElementType type = valid.inputs[0]->type();
  return deep_binary(valid, got, type == kI8 || type == kI16);
}

}  // namespace assay::runtimes::tflm
