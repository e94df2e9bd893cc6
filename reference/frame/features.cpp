#include "reference/frame/features.h"

#include <bit>

#include "reference/core/concatenate.h"
#include "reference/frame/activation.h"
#include "reference/frame/lane.h"

namespace assay::frame {

std::int64_t exponent_of(double ratio) {
  const std::int64_t field = std::bit_cast<std::int64_t>(ratio) >> kDouble.fraction_bits;
  return std::clamp<std::int64_t>(field - kDouble.bias, -127, 128);
}

std::vector<double> recorded_ratios(const Case& valid) {
  std::vector<double> ratios;
  for (const Output& output : op_of(valid).outputs) {
    ratios = concatenate(std::move(ratios),
                         record(*layout_of(valid, output.position), output.position).ratios);
  }
  return ratios.empty() ? std::vector{1.0} : ratios;
}

bool has_bounded_activation(const Case& valid) {
  return has_activation(valid) && activation_of(valid.attributes).low.has_value();
}

}  // namespace assay::frame
