#include "vectors/cases/in_floats.h"

#include <algorithm>
#include <bit>

#include "reference/patterns/weighted_sum.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"

namespace assay {
namespace {

// How the levels of a tensor become floats: they lose some low bits, and are then scaled.
struct Widening {
  std::int64_t lost_bits;
  float unit;
  bool is_rough;
  std::int64_t greatest = INT32_MAX;
};

// Each tensor has draws of its own, so that an earlier call keeps those that it shares.
void widen(std::uint64_t seed, Tensor& x, const Widening& by) {
  Random random(seed, "");
  const std::int64_t zero_point = frame::per_tensor(x.quantization).zero_point;
  Tensor y(kF32, x.shape());
  y.constant = x.constant;
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const std::int64_t level = (x.integer(lane) - zero_point) / (1 << by.lost_bits);
    const float exact = static_cast<float>(level % by.greatest) * by.unit;
    const float factor = by.is_rough ? random_scale(random, 0, 0) : 1;
    y.set_bits(lane, std::bit_cast<std::uint32_t>(exact * factor));
  }
  x = std::move(y);
}

// A product has 15 bits, and a sum may have 24. The results spread over the activations' bounds.
void widen_layer(Random& random, Case& test, const frame::Form& form, bool is_rough) {
  const frame::Layer layer = frame::layer_of(test);
  const std::int64_t terms = layer.taps() * layer.depth;
  const int bits_of_terms = bit_length(terms);
  const std::int64_t lost = std::clamp(bits_of_terms - 8, 0, 12);
  const std::int64_t exponent = random.between(-6, -3) - bits_of_terms / 2 + lost;
  const float of_x = two_to_the(-6);
  const std::array seeds{random.next(), random.next(), random.next()};
  widen(seeds[0], *test.inputs[0], {(lost + 1) / 2, of_x, is_rough});
  Tensor& w = *test.inputs[1];
  if (form.slots[1].type->is_float()) {
    widen(seeds[1], w, {lost / 2, two_to_the(exponent), is_rough});
  } else {
    // With integer weights, a layer has one group.
    test.inputs[0] = window(*test.inputs[0], 3, 0, layer.depth);
    std::ranges::replace(w.bytes(), std::uint8_t{0x80}, std::uint8_t{0x81});
    w.quantization = Quantization::per_tensor(two_to_the(exponent) * random_scale(random, 0, 0), 0);
  }
  if (!test.has(frame::kBias)) return;
  test.inputs[2]->quantization.reset();
  widen(seeds[2], *test.inputs[2],
        {0, of_x * two_to_the(exponent), is_rough,
         1 << std::clamp<int>(7 - static_cast<int>(exponent), 4, 20)});
}

}  // namespace

Case in_floats(Random& random, Case quantized, const frame::Form& form) {
  constexpr std::size_t kMostRoughLanes = 20'000;
  using enum frame::Pattern::Kind;
  const frame::Pattern::Kind kind = frame::op_of(quantized).pattern->kind();
  const bool is_rough = random.one_in(3) && quantized.input_lanes() <= kMostRoughLanes &&
                        frame::layout_of(quantized)->lanes() <= kMostRoughLanes;
  if (kind == contraction) {
    widen_layer(random, quantized, form, is_rough);
  } else if (kind == stages) {
    // Three factors of five bits each leave room for some hundred terms.
    for (std::optional<Tensor>& x : quantized.inputs) {
      if (x)
        widen(random.next(), *x,
              {x->type() == kI32 ? 0 : x->type().width() - 5, 0x1p-4F, is_rough, 32});
    }
  } else {
    // The differences within a row decide a softmax, so there the scale stays.
    const float unit = kind == reduction ? frame::input_of(quantized).scale : 0x1p-4F;
    widen(random.next(), *quantized.inputs[0], {0, unit, is_rough && kind != reduction});
  }
  quantized.outputs.assign(quantized.output_count(), {kF32});
  return quantized;
}

}  // namespace assay
