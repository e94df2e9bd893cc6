#include "vectors/derived/elementwise/aim.h"

#include <bit>

#include "reference/lane/evaluator.h"
#include "reference/lane/integers.h"
#include "vectors/cases/values.h"
#include "vectors/derived/mutants.h"

namespace assay::elementwise {
using namespace frame;
namespace {

// Its inputs change in place. Their elements are no parameters, so the program stays.
class Steering {
 public:
  explicit Steering(Case& valid)
      : computation_(valid), clamp_(program()[program().behind(program().result)]) {
    for (std::optional<Tensor>& input : valid.inputs) {
      if (!input->constant && input->size() == lanes()) free_.push_back(&*input);
    }
  }

  bool can_steer() const {
    return !free_.empty() && clamp_.operation == Operation::clamp &&
           free_.back()->type().width() <= 32;
  }
  bool has_few_values() const { return free_.back()->type().width() <= 8; }

  // Each element keeps the best of many draws.
  void try_for_ties(Random& random) {
    constexpr int kDraws = 24;
    NodeId last = program().result;
    while (last >= 0 && program()[last].operation != Operation::round_shift) --last;
    if (last < 0) return;
    const Node& shift = program()[last];
    std::vector<Value> best(lanes(), Value{1} << 126);
    std::vector<Tensor> kept;
    for (const Tensor* input : free_) kept.push_back(*input);
    for (int draw = 0; draw < kDraws; ++draw) {
      for (Tensor* input : free_) {
        for (std::size_t lane = 0; lane < lanes(); ++lane) input->set_bits(lane, random.next());
      }
      for_each_lane([&](const Batch& batch, std::size_t i) {
        const Value unit = Value{1} << shift_count(batch.at(shift.of[1], i));
        const Value off = (batch.at(shift.of[0], i) & (unit - 1)) - unit / 2;
        const bool is_clamped = batch.at(clamp_.of[0], i) != batch.at(program().result, i);
        const Value distance = std::max(off, -off) + (is_clamped ? unit : 0);
        if (distance >= best[batch.first + i]) return;
        best[batch.first + i] = distance;
        for (std::size_t k = 0; k < kept.size(); ++k)
          kept[k].set_bits(batch.first + i, free_[k]->bits(batch.first + i));
      });
    }
    for (std::size_t k = 0; k < kept.size(); ++k) *free_[k] = kept[k];
  }

  // Bisects the last free input, in all elements at once, to where the result passes a target.
  void go_to_edges(Random& random, Aim aim) {
    Tensor& x = *free_.back();
    const std::int64_t end = x.type().is_float() ? 0x7f7fffff : x.type().max();
    Integers near(lanes(), x.type().is_float() ? -end : x.type().min());
    Integers far(lanes(), end);
    std::vector<Value> targets(lanes());
    std::vector<bool> starts_below(lanes());
    for (std::size_t lane = 0; lane < lanes(); ++lane) set(x, lane, near[lane]);
    for_each_lane([&](const Batch& batch, std::size_t i) {
      const auto low = static_cast<std::int64_t>(batch.at(clamp_.of[1], i));
      const auto high = static_cast<std::int64_t>(batch.at(clamp_.of[2], i));
      const std::int64_t bound = random.pick({low, high});
      targets[batch.first + i] =
          aim == Aim::ties ? random.between(low, high) : bound + random.between(-1, 2);
      starts_below[batch.first + i] = batch.at(clamp_.of[0], i) < targets[batch.first + i];
    });
    for (int step = 0; step < x.type().width(); ++step) {
      for (std::size_t lane = 0; lane < lanes(); ++lane) set(x, lane, (near[lane] + far[lane]) / 2);
      for_each_lane([&](const Batch& batch, std::size_t i) {
        const std::size_t lane = batch.first + i;
        const bool is_below = batch.at(clamp_.of[0], i) < targets[lane];
        (is_below == starts_below[lane] ? near : far)[lane] = (near[lane] + far[lane]) / 2;
      });
    }
    for (std::size_t lane = 0; lane < lanes(); ++lane)
      set(x, lane, (random.one_in(2) ? near : far)[lane]);
  }

 private:
  const Program& program() const { return computation_.program(); }
  std::size_t lanes() const { return computation_.layout->lanes(); }

  // Floats are counted in their order, from 0 both ways.
  static void set(Tensor& x, std::size_t lane, std::int64_t place) {
    const bool has_sign_bit = x.type().is_float() && place < 0;
    x.set_bits(lane, has_sign_bit ? x.type().format().sign_mask() | -place : place);
  }

  template <typename Visit>
  void for_each_lane(Visit visit) const {
    for_each_batch(program(), *computation_.layout, {program().result}, [&](const Batch& batch) {
      for (std::size_t i = 0; i < batch.size; ++i) visit(batch, i);
    });
  }

  Computation computation_;
  const Node& clamp_;
  std::vector<Tensor*> free_;
};

}  // namespace

void aim(Random& random, Aim target, Case& valid) {
  Steering steering(valid);
  if (!steering.can_steer()) return;
  if (target == Aim::ties && steering.has_few_values()) {
    steering.try_for_ties(random);
    return;
  }
  steering.go_to_edges(random, target);
}

}  // namespace assay::elementwise
