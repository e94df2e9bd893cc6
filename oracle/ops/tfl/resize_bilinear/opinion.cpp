// A second opinion on tfl.resize_bilinear, from the host's floats.
#include <algorithm>
#include <array>
#include <cmath>

#include "oracle/formulas/resize.h"

namespace assay::opinion::tfl::resize_bilinear {
namespace {

struct Taps {
  std::array<std::int64_t, 2> sources;
  std::array<float, 2> weights;
};

// A double holds the position exactly, whether that is an f32 or has ten fraction bits.
double position_of(const Resize& resize, std::size_t axis, std::int64_t i) {
  if (resize.x.type == "ui8") {
    const float half = resize.has_half_pixels ? 0.5f : 0;
    return (static_cast<float>(i) + half) * resize.scale(axis) - half;
  }
  const std::int64_t ends = resize.aligns_corners && resize.shape[axis] > 1 ? 1 : 0;
  const double step = std::round(1024.0 * static_cast<double>(resize.x.shape[axis] - ends) /
                                 static_cast<double>(resize.shape[axis] - ends));
  return (static_cast<double>(i) * step +
          (resize.has_half_pixels ? std::floor(step / 2) - 512 : 0)) /
         1024;
}

std::vector<Taps> taps_along(const Resize& resize, std::size_t axis) {
  const auto inside = [&](double whole) {
    return std::clamp<std::int64_t>(std::llround(whole), 0, resize.x.shape[axis] - 1);
  };
  std::vector<Taps> all;
  for (std::int64_t i = 0; i < resize.shape[axis]; ++i) {
    const double position = position_of(resize, axis, i);
    const std::int64_t before = inside(std::floor(position));
    const auto fraction = static_cast<float>(position - static_cast<double>(before));
    all.push_back({{before, inside(std::ceil(position))}, {1 - fraction, fraction}});
  }
  return all;
}

// In doubles, the sum of a signed type is exact. `pixels` is one channel of an image.
template <typename Real>
Real blended(const std::int64_t* pixels, const Shape& shape, const Taps& row, const Taps& column) {
  Real sum = 0;
  for (const std::size_t j : {0, 1}) {
    for (const std::size_t i : {0, 1}) {
      const std::int64_t pixel = pixels[(row.sources[i] * shape[2] + column.sources[j]) * shape[3]];
      sum += static_cast<Real>(pixel) * row.weights[i] * column.weights[j];
    }
  }
  return sum;
}

Result resized(const Resize& resize) {
  const Shape& shape = resize.x.shape;
  Result result{resize.shape, {}};
  if (lane_count(result.shape) == 0) return result;
  const Integers raw = integers_of(resize.x);
  const std::vector<Taps> rows = taps_along(resize, 1);
  const std::vector<Taps> columns = taps_along(resize, 2);
  const bool is_unsigned = resize.x.type == "ui8";
  for (std::int64_t pixel = 0; pixel < shape[0] * std::ssize(rows) * std::ssize(columns); ++pixel) {
    const Taps& row = rows[pixel / columns.size() % rows.size()];
    const Taps& column = columns[pixel % columns.size()];
    const std::int64_t* image =
        &raw[pixel / columns.size() / rows.size() * (raw.size() / shape[0])];
    for (const std::int64_t* channel = image; channel < image + shape[3]; ++channel) {
      result.lanes.push_back(
          is_unsigned ? std::lround(std::trunc(blended<float>(channel, shape, row, column) + 0.5f))
                      : std::lround(blended<double>(channel, shape, row, column)));
    }
  }
  return result;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes x and the size");
  if (const Refusal refusal = check_moved_types(question, {1})) return *refusal;
  const Operand& x = question.input(0);
  if (!is_quantized(x.type)) return undefined("x is " + x.type);
  const Operand output = output_or_implied(question, x);
  if (const Refusal refusal = check_quantized(x.type, {&x, &output})) return *refusal;
  if (const Refusal refusal = check_image(question)) return *refusal;
  const Resize resize(question);
  if (resize.aligns_corners && resize.has_half_pixels) return rejected("both attributes are true");
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;
  if (const Refusal refusal = resize.check_extents()) return *refusal;
  return activated(resized(resize), output, "NONE");
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .usual_types = "i8 ui8 i16"}; }

}  // namespace assay::opinion::tfl::resize_bilinear
