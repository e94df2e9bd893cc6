// Where the reference kernels of TFLite Micro and of LiteRT depart.
#include "reference/profiles/departure.h"

namespace assay::frame {

Departures tflm_departures() {
  return {
      {{"tfl.sub"}, derive_ratios<RatioRule::f32>},
      {.ops = {"tfl.add", "tfl.sub"}, .change = skip_the_power_of_two_path, .changes_rules = true},
      {{"tfl.mul"}, derive_ratios<RatioRule::f64>},
      {computes_in_floats, sum_in_order<true>}};
}

Departures litert_departures() {
  return {{{"tfl.mul", "tfl.svdf"}, derive_ratios<RatioRule::f64>},
          {{"tfl.fully_connected"}, rescale_in_f64},
          {{"tfl.unidirectional_sequence_lstm"}, derive_ratios<RatioRule::f32>},
          {{"tfl.unidirectional_sequence_lstm"}, compute_with<lstm_by_series>, is_i8},
          {{"tfl.logistic"}, compute_with<logistic_in_f32>, is_i8},
          {{"tfl.tanh"}, compute_with<tanh_in_f32>, is_i8},
          {computes_in_floats, sum_in_order<true>}};
}

}  // namespace assay::frame
