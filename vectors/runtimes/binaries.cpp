#include "vectors/runtimes/binaries.h"

#include "reference/core/concatenate.h"
#include "reference/frame/features.h"
#include "vectors/runtimes/litert.h"
#include "vectors/runtimes/onert.h"
#include "vectors/runtimes/prediction.h"

namespace assay::runtimes {
using namespace frame;

std::vector<Predicate> empty_departures() {
  const auto stretches_to_nothing = [](const Case& valid) {
    return element_count(result_shape(valid)) == 0 &&
           valid.inputs[0]->shape() != valid.inputs[1]->shape();
  };
  const auto is_empty_matrix = [](const Case& valid) {
    const Shape shape = result_shape(valid);
    return shape.size() > 1 && element_count(shape) == 0;
  };
  constexpr std::string_view kEmpty = "it broadcasts, and the result is empty";
  return {
      {"empty-broadcast", kEmpty, "", stretches_to_nothing},
      {"empty-matrix", "the result is empty, and has two axes or more", "", is_empty_matrix},
      predicting("onert:empty-broadcast", kEmpty, stretches_to_nothing, onert::empty_broadcast)};
}

std::vector<Predicate> binary_departures(AnswerPrediction in_tflm) {
  const auto has_outranking_constant = [](const Case& valid) {
    const auto outranks = [](const Tensor& x, const Tensor& other) {
      return x.constant && x.size() == 1 && x.rank() > other.rank();
    };
    const Tensor& a = *valid.inputs[0];
    const Tensor& b = *valid.inputs[1];
    return has_bounded_activation(valid) && (outranks(a, b) || outranks(b, a));
  };
  const auto has_seven_axes = [](const Case& valid) { return result_shape(valid).size() >= 7; };
  constexpr std::string_view kConstant =
      "under an activation, a constant of one lane has the higher rank";
  constexpr std::string_view kDeep = "the rank is 7 or more";
  const std::vector<Predicate> of_constants{
      {"constant-rank", kConstant, "", has_outranking_constant},
      predicting("litert:constant-rank", kConstant, has_outranking_constant,
                 litert::with_scalar_constant)};
  const std::vector<Predicate> of_ranks{
      {"seven-axes", kDeep, "", has_seven_axes},
      predicting("tflm:seven-axes", kDeep, has_seven_axes, in_tflm)};
  return concatenate(of_constants, empty_departures(), of_ranks);
}

}  // namespace assay::runtimes
