#include "oracle/formulas/pool.h"

#include <algorithm>
#include <limits>

#include "oracle/formulas/floats.h"
#include "oracle/formulas/int8.h"
#include "oracle/formulas/window.h"

namespace assay::opinion {
namespace {

// Folds the middle axis of [outer, slide.input, inner] into [outer, slide.outputs(), inner].
Integers fold_axis(const Integers& lanes, const Slide& slide, std::int64_t inner, Fold fold) {
  Integers folded;
  for (std::span rest(lanes); !rest.empty(); rest = rest.subspan(slide.input * inner)) {
    for (std::int64_t output = 0; output < slide.outputs(); ++output) {
      const std::int64_t first = std::max<std::int64_t>(slide.start(output), 0);
      const std::int64_t end = std::min(slide.start(output) + slide.filter, slide.input);
      const Integers row =
          fold_rows(rest.subspan(first * inner, (end - first) * inner), inner, fold);
      folded.insert(folded.end(), row.begin(), row.end());
    }
  }
  return folded;
}

// A window is a rectangle, so it is folded down and then across.
Integers fold_windows(const Integers& image, const Window& window, std::int64_t channels,
                      Fold fold) {
  const Integers rows = fold_axis(image, window.down, window.across.input * channels, fold);
  return fold_axis(rows, window.across, channels, fold);
}

// Column by column, so that the order is not that of the reference.
float fold_floats(const Operand& x, const Window& window, std::int64_t lane, Fold fold) {
  const auto& [down, across] = window;
  const std::int64_t pixel = lane / x.shape[3];
  const std::int64_t left = across.start(pixel % across.outputs());
  const std::int64_t top = down.start(pixel / across.outputs() % down.outputs());
  const std::int64_t image = pixel / across.outputs() / down.outputs();
  float folded = fold == Fold::sum ? 0 : -std::numeric_limits<float>::infinity();
  float taps = 0;
  for (std::int64_t w = std::max<std::int64_t>(left, 0);
       w < std::min(left + across.filter, across.input); ++w) {
    for (std::int64_t h = std::max<std::int64_t>(top, 0);
         h < std::min(top + down.filter, down.input); ++h) {
      const float tap = static_cast<const float*>(
          x.data)[((image * down.input + h) * across.input + w) * x.shape[3] + lane % x.shape[3]];
      folded = fold == Fold::sum ? folded + tap : std::max(folded, tap);
      ++taps;
    }
  }
  return fold == Fold::sum ? folded * (1 / taps) : folded;
}

Opinion pool_floats(const Operand& x, const Window& window, Fold fold,
                    const std::string& activation) {
  if (const Refusal refusal = check_finite({&x})) return *refusal;
  const Shape shape = window.result_shape(x.shape[0], x.shape[3]);
  std::vector<float> lanes(lane_count(shape));
  for (std::int64_t lane = 0; lane < std::ssize(lanes); ++lane)
    lanes[lane] = fold_floats(x, window, lane, fold);
  return finish_floats(shape, std::move(lanes), nullptr, activation);
}

}  // namespace

Opinion answer_pool(const Question& question, Fold fold,
                    std::int64_t (*finish)(std::int64_t folded, std::int64_t taps)) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const AttributeLookup& attributes = question.attributes;
  const Operand& x = question.input(0);
  const Operand output = output_or_implied(question, x);
  const bool is_real = x.type == "f32";
  const char* type = x.type == "ui8" ? "ui8" : "i8";
  if (const Refusal refusal =
          is_real ? check_floats({&output}) : check_quantized(type, {&x, &output}))
    return *refusal;
  if (x.shape.size() != 4) return rejected("x does not have rank 4");
  const Window window = Window::over(x.shape, attributes.integer("filter_h"),
                                     attributes.integer("filter_w"), attributes);
  if (const Refusal refusal = window.check()) return *refusal;

  if (is_real) return pool_floats(x, window, fold, attributes.text("activation"));
  const std::int64_t channels = x.shape[3];
  Result result{window.result_shape(x.shape[0], channels), {}};
  if (lane_count(result.shape) > 0) {
    result.lanes = fold_windows(integers_of(x), window, channels, fold);
    // Summing a plane of ones counts the taps inside x.
    const Integers taps = fold_windows(Integers(x.shape[1] * x.shape[2], 1), window, 1, Fold::sum);
    for (std::size_t i = 0; i < result.lanes.size(); ++i)
      result.lanes[i] = finish(result.lanes[i], taps[i / channels % taps.size()]);
  }
  return activated(result, output, attributes.text("activation"));
}

}  // namespace assay::opinion
