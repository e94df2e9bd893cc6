#include "fuzz/mutate/substitute.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"

namespace assay {
namespace {

constexpr std::int64_t kLongestExtent = 1024;
constexpr std::int64_t kWidestShift = 40;
constexpr std::int64_t kLargestValue = std::int64_t{1} << 48;

class Substitution {
 public:
  Substitution(Random& random, Case test, std::int64_t seen, std::int64_t wanted)
      : random_(random), test_(std::move(test)), seen_(seen), wanted_(wanted) {
    forget_output_shapes(test_);
  }

  std::vector<Case> all() && {
    in_zero_points();
    for (std::size_t input = 0; input < test_.inputs.size(); ++input) in_elements(input);
    in_extents();
    in_attributes();
    in_a_scale();
    return std::move(cases_);
  }

 private:
  // A kernel gets an input's zero point with its sign turned. A sum of several is no zero point at
  // all, so one of them is also just moved.
  void in_zero_points() {
    const std::vector<Quantization*> all = quantizations_of(test_);
    if (all.empty() || !std::in_range<std::int16_t>(wanted_ - seen_)) return;
    const std::size_t moved = random_.below(2 * all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const int sign : {1, -1}) {
        if (std::int64_t{sign} * all[i]->zero_points[0] != seen_ &&
            moved != 2 * i + (sign < 0 ? 1 : 0))
          continue;
        quantizations_of(cases_.emplace_back(test_))[i]->zero_points[0] +=
            static_cast<std::int32_t>(sign * (wanted_ - seen_));
      }
    }
  }

  // An element may be compared as it is, or less its zero point. A bias moves a whole sum.
  void in_elements(std::size_t input) {
    const Tensor* x = test_.input(input);
    if (!x || x->size() == 0 || x->type().is_float() || x->type().width() > 64) return;
    const std::int64_t zero = x->quantization ? x->quantization->zero_points[0] : 0;
    const auto move = [&](std::size_t lane) {
      Tensor& changed = *cases_.emplace_back(test_).inputs[input];
      changed.set_bits(lane, x->bits(lane) + static_cast<Bits>(wanted_ - seen_));
    };
    const std::size_t start = random_.below(x->size());
    for (std::size_t i = 0; i < x->size(); ++i) {
      const std::size_t lane = (start + i) % x->size();
      const std::int64_t value = x->integer(lane);
      if (value == seen_ || value == seen_ + zero ||
          (x->type().width() == 8 && std::in_range<std::int8_t>(seen_) && value == seen_ + 256)) {
        move(lane);
        return;
      }
    }
    if (x->type().width() >= 32 || random_.one_in(4)) move(start);
  }

  // In every axis that has it, since the op's rules mostly tie those together.
  void in_extents() {
    if (wanted_ < 1 || wanted_ > kLongestExtent || seen_ < 1) return;
    Case changed = test_;
    for (std::optional<Tensor>& x : changed.inputs) {
      for (std::size_t axis = x ? x->rank() : 0; axis-- > 0;) {
        if (x->shape()[axis] != seen_ || x->size() / seen_ * wanted_ > 4 * kLongestExtent) continue;
        x = window(*x, axis, 0, wanted_);
        break;
      }
    }
    if (changed != test_) cases_.push_back(std::move(changed));
  }

  void in_attributes() {
    for (std::size_t i = 0; i < test_.attributes.schema().size(); ++i) {
      const AttributeSpec& spec = test_.attributes.schema()[i];
      const auto* value = std::get_if<std::int64_t>(&test_.attributes.values()[i]);
      if (value && *value == seen_ && wanted_ >= spec.min && wanted_ <= spec.max)
        cases_.emplace_back(test_).attributes.set(spec.name, wanted_);
    }
  }

  // For a shift.
  void in_a_scale() {
    const std::size_t count = quantizations_of(test_).size();
    if (count == 0 || std::abs(seen_) > kWidestShift || std::abs(wanted_) > kWidestShift) return;
    Case changed = test_;
    float& scale = quantizations_of(changed)[random_.below(count)]->scales[0];
    scale *= two_to_the(random_.either_sign(wanted_ - seen_));
    if (std::isnormal(scale)) cases_.push_back(std::move(changed));
  }

  Random& random_;
  Case test_;
  std::int64_t seen_;
  std::int64_t wanted_;
  std::vector<Case> cases_;
};

}  // namespace

std::vector<Case> substitutions(Random& random, const Case& test, std::int64_t seen,
                                std::int64_t wanted) {
  const auto is_vast = [](std::int64_t value) {
    return value < -kLargestValue || value > kLargestValue;
  };
  if (is_vast(seen) || is_vast(wanted)) return {};
  return Substitution(random, test, seen, wanted).all();
}

}  // namespace assay
