#include "oracle/formulas/pool.h"

#include <algorithm>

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

}  // namespace

Opinion answer_pool(const Question& question, Fold fold,
                    std::int64_t (*finish)(std::int64_t folded, std::int64_t taps)) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const AttributeLookup& attributes = question.attributes;
  const Operand& x = question.input(0);
  const Operand output = output_or_implied(question, x);
  if (const Refusal refusal = check_int8({&x, &output})) return *refusal;
  if (x.shape.size() != 4) return rejected("x does not have rank 4");
  const Window window = Window::over(x.shape, attributes.integer("filter_h"),
                                     attributes.integer("filter_w"), attributes);
  if (const Refusal refusal = window.check()) return *refusal;

  const std::int64_t channels = x.shape[3];
  Result result{window.result_shape(x.shape[0], channels), {}};
  if (lane_count(result.shape) > 0) {
    const auto raw = lanes_of<std::int8_t>(x);
    result.lanes = fold_windows({raw.begin(), raw.end()}, window, channels, fold);
    // Summing a plane of ones counts the taps inside x.
    const Integers taps = fold_windows(Integers(x.shape[1] * x.shape[2], 1), window, 1, Fold::sum);
    for (std::size_t i = 0; i < result.lanes.size(); ++i)
      result.lanes[i] = finish(result.lanes[i], taps[i / channels % taps.size()]);
  }
  return activated(result, output, attributes.text("activation"));
}

}  // namespace assay::opinion
