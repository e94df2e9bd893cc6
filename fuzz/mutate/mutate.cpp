#include "fuzz/mutate/mutate.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/frame/op.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/generators.h"
#include "vectors/cases/values.h"

namespace assay {
namespace {

constexpr std::int64_t kMostMutatedLanes = 4096;

Bits nearby_lane(Random& random, ElementType type, Bits bits) {
  switch (random.below(5)) {
    case 0: return random_bits(random, type);
    case 1: return bits + static_cast<Bits>(random.between(-2, 2));
    case 2: return bits ^ Bits{1} << random.below(type.width());
    case 3:
      return random.pick({Bits{0}, Bits{1}, type.mask(), type.mask() / 2, type.mask() / 2 + 1});
    default: return type.is_float() ? random.pick(special_floats(type.format())) : 0 - bits;
  }
}

void change_lanes(Random& random, Tensor& x) {
  for (int times = random.pick({1, 1, 2, 8}); times > 0 && x.size() > 0; --times) {
    const std::size_t lane = random.one_in(4) ? x.size() - 1 : random.below(x.size());
    const Bits source = x.bits(random.one_in(2) ? lane : random.below(x.size()));
    x.set_bits(lane, nearby_lane(random, x.type(), source));
  }
}

void change_quantization(Random& random, Case& test) {
  const std::vector<Quantization*> all = quantizations_of(test);
  if (all.empty()) return;
  Quantization& one = *random.pick(all);
  float scale = one.scales[0];
  switch (random.below(5)) {
    case 0: scale *= two_to_the(random.between(-8, 8)); break;
    case 1: scale = std::isnormal(scale) ? step_float(scale, random.between(-2, 2)) : 1; break;
    case 2: scale = random.pick(all)->scales[0]; break;
    case 3: one.zero_points[0] = random.pick({0, 1, -1, 127, -128, 128, 255}); break;
    default: one.zero_points[0] = static_cast<std::int32_t>(random.between(-128, 255));
  }
  if (std::isfinite(scale)) one.scales[0] = scale;
}

struct Changed {
  AttributeValue operator()(std::monostate left_out) const { return left_out; }
  AttributeValue operator()(bool value) const { return !value; }
  AttributeValue operator()(float value) const { return value / 2; }

  AttributeValue operator()(std::int64_t value) const {
    return std::clamp(value ^ std::int64_t{1} << random.below(6), spec.min, spec.max);
  }

  AttributeValue operator()(const std::string& value) const {
    return spec.choices.empty() ? value : std::string(random.pick(spec.choices));
  }

  AttributeValue operator()(Integers list) const {
    if (list.empty()) return list;
    std::int64_t& item = list[random.below(list.size())];
    item = random.pick(
        {item + 1, item - 1, -item, 2 * item, random.between(-9, 9), spec.min, spec.max});
    item = std::clamp(item, spec.min, spec.max);
    return list;
  }

  AttributeValue operator()(Words list) const {
    if (spec.choices.empty()) return list;
    const std::string word(random.pick(spec.choices));
    if (std::erase(list, word) == 0) list.push_back(word);
    return list;
  }

  Random& random;
  const AttributeSpec& spec;
};

void change_attribute(Random& random, Attributes& attributes) {
  if (attributes.schema().empty()) return;
  const std::size_t i = random.below(attributes.schema().size());
  const AttributeSpec& spec = attributes.schema()[i];
  attributes.set(spec.name, std::visit(Changed{random, spec}, attributes.values()[i]));
}

// Mostly in every input that has the axis, as an elementwise op needs.
void change_axis(Random& random, Case& test, Tensor& chosen) {
  if (chosen.rank() == 0 || random.one_in(6)) {
    Shape shape = chosen.shape();
    if (shape.size() < 8) shape.insert(shape.begin() + random.between(0, std::ssize(shape)), 1);
    chosen = reshaped(chosen, shape);
    return;
  }
  const std::size_t from_right = 1 + random.below(chosen.rank());
  const std::int64_t old = chosen.shape()[chosen.rank() - from_right];
  const std::int64_t extent = random.pick({std::int64_t{1}, old + 1, old + 1, old / 2, 2 * old,
                                           random.between(0, 5), random.between(1, 70)});
  const bool is_alone = random.one_in(4);
  for (std::optional<Tensor>& x : test.inputs) {
    if (!x || x->rank() < from_right || (is_alone && &*x != &chosen)) continue;
    Shape shape = x->shape();
    const bool has_it = std::exchange(shape[x->rank() - from_right], extent) == old;
    if (has_it && extent <= kMostMutatedLanes && element_count(shape) <= kMostMutatedLanes)
      x = window(*x, x->rank() - from_right, 0, extent);
  }
}

Case with_one_change(Random& random, Case test) {
  const auto own = generators_of(*test.op).mutate;
  if (own && (test.inputs.empty() || random.one_in(2)) && test.op->has_answer(test))
    return own(random, test);
  if (test.inputs.empty()) return test;
  std::optional<Tensor>& input = test.inputs[random.below(test.inputs.size())];
  forget_output_shapes(test);
  const std::uint64_t kind = random.below(9);
  if (kind < 2 || !input) {
    change_attribute(random, test.attributes);
  } else if (kind < 4) {
    change_axis(random, test, *input);
  } else if (kind < 6 && input->quantization) {
    change_quantization(random, test);
  } else if (kind == 6 && test.op->is_elementwise) {
    std::swap(test.inputs.front(), test.inputs.back());
  } else {
    change_lanes(random, *input);
  }
  return test;
}

}  // namespace

Case mutate(Random& random, Case test) {
  const frame::Op* op = test.op->declared;
  if (!op || !op->pattern->arrange) return with_one_change(random, std::move(test));
  // One element of an input, such as a padding, can ask for gigabytes.
  Case changed = with_one_change(random, test);
  const bool is_huge =
      changed.op->has_answer(changed) &&
      frame::layout_of(changed)->lanes() > changed.input_lanes() + kMostMutatedLanes;
  return is_huge ? test : changed;
}

}  // namespace assay
