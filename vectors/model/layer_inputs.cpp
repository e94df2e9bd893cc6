#include "vectors/model/layer_inputs.h"

#include <algorithm>

#include "reference/interpreter/interpreter.h"
#include "vectors/cases/generators.h"
#include "vectors/cases/values.h"

namespace assay {
namespace {

constexpr int kDraws = 4;

bool is_variable(const std::optional<Tensor>& input) {
  return input && !input->constant && input->size() > 0;
}

Bits float_lane(ElementType type, std::int64_t integer, int exponent) {
  const auto magnitude = static_cast<Bits>(integer < 0 ? -integer : integer);
  return nearest_code(type.format(), {integer < 0, magnitude, exponent}).value_or(0);
}

// Types of 64 bits keep to the range of 32, where nothing here overflows.
std::int64_t least_of(ElementType type) {
  return type.is_signed() ? std::max<std::int64_t>(type.min(), INT32_MIN) : 0;
}

std::int64_t greatest_of(ElementType type) { return type.width() > 32 ? INT32_MAX : type.max(); }

std::int64_t zero_of(const Tensor& x) {
  const std::int64_t zero = x.quantization ? x.quantization->zero_points[0] : 0;
  return std::clamp(zero, least_of(x.type()), greatest_of(x.type()));
}

// Within 2^bits of zero. Narrow lanes keep a long sum off the clamps.
void fill_around_zero(Random& random, Tensor& x, int bits) {
  constexpr int kFraction = 24;
  const ElementType type = x.type();
  const std::int64_t reach = std::int64_t{1} << (type.is_float() ? kFraction : bits);
  const std::int64_t low = type.is_float() ? -reach : std::max(zero_of(x) - reach, least_of(type));
  const std::int64_t high =
      type.is_float() ? reach : std::min(zero_of(x) + reach, greatest_of(type));
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    const std::int64_t value = random.between(low, high);
    x.set_bits(lane, type.is_float() ? float_lane(type, value, bits - kFraction) : value);
  }
}

void fill_extremes(Random& random, Tensor& x) {
  const ElementType type = x.type();
  const Bits greatest = type.is_signed() ? type.mask() >> 1 : type.mask();
  const std::vector<Bits> extremes =
      type.is_float() ? special_floats(type.format())
                      : std::vector<Bits>{greatest, greatest + 1, static_cast<Bits>(zero_of(x))};
  // In runs, so that some windows and rows are of one value throughout.
  for (std::size_t lane = 0; lane < x.size();) {
    const Bits value = random.pick(extremes);
    const std::size_t longest = random.one_in(16) ? x.size() / 16 + 1 : 2;
    for (std::size_t run = 1 + random.below(longest); run > 0 && lane < x.size(); --run)
      x.set_bits(lane++, value);
  }
}

void change_some(Random& random, Tensor& x) {
  for (std::size_t times = 1 + random.below(x.size()); times > 0; --times) {
    const std::size_t lane = random.below(x.size());
    x.set_bits(lane, x.bits(lane) + random.between(-3, 3));
  }
}

// Later draws are tamer, for a layer on which wide lanes overflow.
void fill(Random& random, Variation variation, int draw, Tensor& x) {
  const int width = x.type().is_float() ? 8 : std::min(x.type().width(), 32);
  if (draw == 0 && variation == Variation::extremes) {
    fill_extremes(random, x);
  } else if (draw == 0 && variation == Variation::nearby) {
    change_some(random, x);
  } else {
    const int narrowing = draw == 0 && random.one_in(2) ? static_cast<int>(random.below(4)) : 0;
    fill_around_zero(random, x, std::max(width * (kDraws - draw) / kDraws - narrowing, 0));
  }
}

// Any integer may reach a layer, but no model feeds it floats so large that it overflows.
bool is_plausible(const Case& test) {
  return test.op->has_answer(test) &&
         (!test.data()->type().is_float() || test.op->level(test) != Level::disputed);
}

}  // namespace

void InputStream::fill(Tensor& tensor) {
  const ElementType type = tensor.type();
  const int width = std::min(type.width(), 32);
  for (std::size_t lane = 0; lane < tensor.size(); ++lane) {
    state_ = 1664525 * state_ + 1013904223;
    const std::int64_t state = state_;
    tensor.set_bits(lane, type.is_float() ? float_lane(type, (state >> 8) - (1 << 23), -23)
                                          : (state >> (32 - width)) + least_of(type));
  }
}

bool has_variable_lanes(const Case& layer) {
  return std::ranges::any_of(layer.inputs, is_variable);
}

std::optional<Case> vary(Random& random, Variation variation, const Case& layer) {
  const OpGenerators& generators = generators_of(*layer.op);
  const bool aims =
      generators.can_aim(layer) && (variation == Variation::ties || variation == Variation::bounds);
  Case test = layer;
  for (int draw = 0; draw < kDraws; ++draw) {
    for (std::optional<Tensor>& input : test.inputs) {
      if (is_variable(input)) fill(random, variation, draw, *input);
    }
    frame::mend(test);
    if (!(draw + 1 < kDraws ? is_plausible(test) : test.op->has_answer(test))) continue;
    if (!aims) return test;
    generators.aim(random, variation == Variation::ties ? Aim::ties : Aim::bounds, test);
    if (test.op->has_answer(test)) return test;
  }
  return std::nullopt;
}

}  // namespace assay
