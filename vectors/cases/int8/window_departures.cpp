#include "vectors/cases/int8/window_departures.h"

#include <algorithm>

#include "reference/patterns/window.h"
#include "reference/patterns/wording.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/runtimes/litert.h"
#include "vectors/runtimes/onert.h"
#include "vectors/runtimes/xnnpack.h"

namespace assay::int8 {
namespace {

using runtimes::predicting;

bool has_negative_padding(const Case& valid) {
  const auto [rows, columns] = window_of(valid);
  return rows.is_same && rows.filter * columns.filter > 1 &&
         std::min(rows.total_padding(), columns.total_padding()) < 0;
}

bool has_vanishing_ratio(const Case& valid) {
  return std::ranges::any_of(requantizers(valid), [](const Requantizer& one) {
    return one.ratio > 0 && one.multiplier.significand == 0;
  });
}

bool convolves_as_onert(const Case& valid, const Computed& got) {
  return runtimes::onert::convolution(valid, got);
}

Predicate empty_pool_in_litert() {
  return predicting(
      "litert:empty-pool", "x or the result is empty",
      [](const Case& valid) {
        return valid.inputs[0]->size() == 0 || element_count(result_shape(valid)) == 0;
      },
      runtimes::litert::empty_max_pool);
}

Predicate oversized_filter_in_onert() {
  return predicting(
      "onert:oversized-filter", "VALID, and a filter that passes x by more than a stride",
      [](const Case& valid) { return runtimes::onert::has_oversized_filter(window_of(valid)); },
      [](const Case& valid, const Computed& got) {
        return runtimes::onert::wrapped_shape(window_of(valid), result_shape(valid), valid, got);
      });
}

std::vector<Predicate> convolution_departures() {
  constexpr std::string_view kNegative =
      "SAME, a filter larger than 1 x 1, and a last window that ends before x does";
  return {{"negative-padding", kNegative, "", has_negative_padding},
          {"variable-weights", "the weights or the bias are not constant", "",
           [](const Case& valid) { return !has_constant_weights(valid); }},
          predicting("xnnpack:negative-padding", kNegative, has_negative_padding,
                     runtimes::xnnpack::negatively_padded),
          predicting("onert:tiny-multiplier", "a multiplier is below 2^-32, and counts as 0",
                     has_vanishing_ratio, convolves_as_onert),
          oversized_filter_in_onert()};
}

}  // namespace

std::vector<Predicate> conv_2d_departures() {
  std::vector<Predicate> all = convolution_departures();
  all.push_back(predicting(
      "onert:groups", "there are groups",
      [](const Case& valid) { return layer_of(valid).groups() > 1; }, convolves_as_onert));
  return all;
}

std::vector<Predicate> depthwise_departures() { return convolution_departures(); }

std::vector<Predicate> average_pool_departures() {
  return {oversized_filter_in_onert(), empty_pool_in_litert(),
          predicting("onert:int8-padding", "the padding at the top or on the left is 128 or more",
                     runtimes::onert::has_wide_padding, runtimes::onert::average_pool)};
}

std::vector<Predicate> max_pool_departures() {
  return {empty_pool_in_litert(),
          predicting(
              "litert:oversized-filter", "VALID, and a filter that is larger than x",
              [](const Case& valid) {
                return valid.inputs[0]->size() > 0 && element_count(result_shape(valid)) == 0;
              },
              runtimes::litert::empty_max_pool)};
}

}  // namespace assay::int8
