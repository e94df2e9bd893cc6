// A second opinion on tfl.add, from Eigen's broadcasting and gemmlowp's fixed point.
#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "oracle/formulas/binary.h"
#include "oracle/formulas/multiplier.h"

namespace assay::opinion::tfl::add {
namespace {

constexpr std::int64_t kHeadroom = 1 << 20;

Opinion sum(const Binary& operands, std::string_view activation) {
  const auto& [a, b, output, shape] = operands;
  // T and D, which are exact as doubles.
  const double common_scale = 2.0 * std::max(scale_of(a), scale_of(b));
  const double widened_output_scale = double{kHeadroom} * scale_of(output);
  if (common_scale >= widened_output_scale) return rejected("the output ratio is not below 1");
  if (widened_output_scale > std::numeric_limits<float>::max())
    return undefined("the output scale is not finite once multiplied by its headroom");

  const Multiplier rescale_a(scale_of(a) / common_scale);
  const Multiplier rescale_b(scale_of(b) / common_scale);
  Integers sums = operands.stretched(a);
  const Integers addends = operands.stretched(b);
  for (std::size_t i = 0; i < sums.size(); ++i)
    sums[i] = rescale_a(sums[i] * kHeadroom) + rescale_b(addends[i] * kHeadroom);
  return rescaled({shape, std::move(sums)}, std::array{common_scale / widened_output_scale}, output,
                  activation);
}

Opinion answer(const Question& question) { return answer_binary(question, sum); }

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::add
