// A second opinion on tfl.arg_max, from the host's comparisons.
#include <algorithm>
#include <cmath>

#include "oracle/formulas/axes.h"

namespace assay::opinion::tfl::arg_max {
namespace {

// A double holds each of the op's types exactly.
std::vector<double> as_doubles(const Operand& x) {
  if (x.type == "f32") return {lanes_of<float>(x).begin(), lanes_of<float>(x).end()};
  const Integers raw = integers_of(x);
  return {raw.begin(), raw.end()};
}

template <typename Index>
Opinion first_greatest(const std::vector<double>& lanes, Shape shape, std::int64_t axis) {
  const auto [outer, extent, inner] = Around(shape, axis);
  shape.erase(shape.begin() + axis);
  std::vector<Index> best(lane_count(shape));
  for (std::int64_t lane = 0; lane < std::ssize(best); ++lane) {
    const double* column = &lanes[lane / inner * extent * inner + lane % inner];
    for (Index i = 1; i < extent; ++i) {
      if (column[i * inner] > column[best[lane] * inner]) best[lane] = i;
    }
  }
  return computed(output_of(shape, best));
}

Refusal check_types(const Question& question, const std::string& index_type) {
  const Operand& x = question.input(0);
  if (question.input(1).type != "i32") return undefined("the axis is not i32");
  const std::string stated = question.attributes.text("output_type");
  if (!(index_type == "i32" && stated == "INT32") && !(index_type == "i64" && stated == "INT64"))
    return undefined("output_type is not the output's type, or that is no index");
  if (x.type == "i8" || x.type == "ui8") return check_quantized(x.type, {&x});
  return x.type == "i32" || x.type == "f32" ? Refusal() : undefined("x is " + x.type);
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes x and the axis");
  const std::string index_type = question.output_or({"i32"}).type;
  if (const Refusal refusal = check_types(question, index_type)) return *refusal;
  const Operand& x = question.input(0);
  if (lane_count(question.input(1).shape) != 1) return rejected("the axis is not one element");
  const auto axis =
      resolved_axis(lanes_of<std::int32_t>(question.input(1)).front(), x.shape.size());
  if (!axis) return rejected("x has no such axis");
  if (x.shape[*axis] == 0) return undefined("the axis is empty");
  const std::vector<double> lanes = as_doubles(x);
  if (std::ranges::any_of(lanes, [](double lane) { return std::isnan(lane); }))
    return undefined("an element is NaN");
  return index_type == "i32" ? first_greatest<std::int32_t>(lanes, x.shape, *axis)
                             : first_greatest<std::int64_t>(lanes, x.shape, *axis);
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .usual_types = "i8 ui8 i32 f32"}; }

}  // namespace assay::opinion::tfl::arg_max
