#include "fuzz/runtimes/tflm.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "fuzz/runtimes/slice_loops.h"
#include "reference/families/broadcast.h"
#include "reference/families/quantized.h"
#include "reference/ops/tfl/strided_slice/plan.h"

namespace assay::runtimes::tflm {
namespace {

// Three shapes side by side on the stack, by 32-bit word. Each has eight words: its rank, room for
// six extents, and one of padding. So an eighth extent and the next shape's rank are one word.
class Frame {
 public:
  static constexpr std::size_t kSlot = 8;
  static constexpr std::size_t kEnd = 3 * kSlot;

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

struct BroadcastLoop {
  std::array<std::int64_t, 2> steps;  // in a and in b
  std::int64_t turns;
};

// The innermost first. The kernel pads the shapes to one rank in a second frame, where those of y,
// a and b lie in that order, and merges neighbouring axes that broadcast alike.
std::vector<BroadcastLoop> broadcast_loops(const std::array<Shape, 3>& y_a_b, bool steps_follow) {
  const std::size_t rank = std::max({y_a_b[0].size(), y_a_b[1].size(), y_a_b[2].size()});
  Frame frame;
  for (std::size_t slot = 0; slot < 3; ++slot) {
    Shape padded = y_a_b[slot];
    padded.insert(padded.begin(), rank - padded.size(), 1);
    frame.write(slot, padded);
  }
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
      frame.write_word(Frame::kEnd + 2 * loops.size(), loop.steps[0]);
      frame.write_word(Frame::kEnd + 2 * loops.size() + 1, 0);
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
  for (std::size_t lane = 0; !loops.empty() && lane < lanes; ++lane) {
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

// `offsets_follow` is for a kernel whose parameters lie just past the first frame: a word of no
// account, the offsets of a and b, and then those of the output.
bool deep_binary(const Case& valid, const Computed& got, bool offsets_follow) {
  const Tensor* y = only_output(valid, got);
  if (!y || y->shape() != broadcast_shape(valid.inputs[0]->shape(), valid.inputs[1]->shape()))
    return false;
  Frame frame;
  frame.write(2, y->shape());
  frame.write(1, valid.inputs[1]->shape());
  frame.write(0, valid.inputs[0]->shape());
  const std::optional<Shape> of_a = frame.read(0);
  const std::optional<Shape> of_b = frame.read(1);
  const std::optional<Shape> of_y = frame.read(2);
  if (!of_a || !of_b || !of_y || (offsets_follow && frame.word(Frame::kEnd + 3))) return true;
  const auto sources =
      operand_lanes(broadcast_loops({*of_y, *of_a, *of_b}, y->type() != kF32), y->size());

  Case pairs = valid;
  for (OutputDeclaration& output : pairs.outputs) output.shape.reset();
  std::vector<bool> is_stray(sources.size());
  for (std::size_t i = 0; i < 2; ++i) {
    const Tensor& x = *valid.inputs[i];
    Tensor& gathered =
        pairs.inputs[i].emplace(x.type(), Shape{std::ssize(sources)}, x.quantization);
    const auto offset = offsets_follow ? frame.word(Frame::kEnd + 1 + i) : std::nullopt;
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      const std::size_t source = sources[lane][i];
      if (source >= x.size()) {
        is_stray[lane] = true;
      } else if (offset) {
        const std::int64_t moved =
            x.integer(source) + *offset + per_tensor(x.quantization).zero_point;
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
  return y && y->shape() == tfl::strided_slice::slice_of(valid).shape &&
         slices_axis_by_axis(valid, *y, [](const SliceAxis& axis) { return SliceLoop::of(axis); });
}

bool deep_add(const Case& valid, const Computed& got) { return deep_binary(valid, got, false); }

bool deep_sub_or_mul(const Case& valid, const Computed& got) {
  const ElementType type = valid.inputs[0]->type();
  return deep_binary(valid, got, type == kI8 || type == kI16);
}

}  // namespace assay::runtimes::tflm
