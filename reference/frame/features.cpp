#include "reference/frame/features.h"

#include <bit>

#include "reference/frame/activation.h"
#include "reference/frame/lane.h"

namespace assay::frame {

std::int64_t exponent_of(double ratio) {
  const std::int64_t field = std::bit_cast<std::int64_t>(ratio) >> kDouble.fraction_bits;
  return std::clamp<std::int64_t>(field - kDouble.bias, -127, 128);
}

std::vector<double> recorded_ratios(const Case& valid) {
  const std::vector<double> ratios = record(*layout_of(valid)).ratios;
  return ratios.empty() ? std::vector{1.0} : ratios;
}

bool has_bounded_activation(const Case& valid) {
  return has_activation(valid) && activation_of(valid.attributes).low.has_value();
}

}  // namespace assay::frame
