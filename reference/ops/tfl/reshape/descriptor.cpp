#include "reference/ops/tfl/reshape/descriptor.h"

#include <algorithm>
#include <utility>

#include "reference/families/int8/features.h"
#include "reference/families/int8/operands.h"

namespace assay::tfl::reshape {
namespace {

using namespace int8;

constexpr Statement kExtents = "No extent is negative, but for one that may be -1";
constexpr Statement kSameLanes = "The result has as many lanes as x";
constexpr Statement kInferable =
    "Where the shape has both -1 and 0, the other extents of x multiply to less than 2^31";

std::size_t product_without_zeros(Shape shape) {
  std::erase(shape, 0);
  return element_count(shape);
}

Shape result_shape(const Case& test) {
  Shape shape = given_shape(test);
  if (const auto unknown = std::ranges::find(shape, -1); unknown != shape.end()) {
    *unknown = 1;
    // Beside a 0 any extent would do. LiteRT leaves the zeros out on both sides.
    const std::size_t lanes = element_count(shape) == 0
                                  ? product_without_zeros(test.inputs[0]->shape())
                                  : test.inputs[0]->size();
    *unknown = static_cast<std::int64_t>(lanes / product_without_zeros(shape));
  }
  return shape;
}

Breach check(const Case& test) {
  if (Breach found = check_operands(test, 1)) return found;
  const Tensor& x = *test.inputs[0];
  if (Breach found = check_types(test, {x.type()}, x.type())) return found;
  const Shape given = given_shape(test);
  const auto unknown = std::ranges::count(given, -1);
  if (unknown > 1 || std::ranges::any_of(given, [](std::int64_t extent) { return extent < -1; }))
    return breach(test, kExtents, "the shape is ", given);
  if (element_count(result_shape(test)) != x.size())
    return breach(test, kSameLanes, x.size(), " lanes do not fill the shape ", given);
  if (unknown == 1 && std::ranges::count(given, 0) > 0 &&
      product_without_zeros(x.shape()) > INT32_MAX)
    return breach(test, kInferable, "x is ", x.shape(), " and the shape is ", given);
  return std::nullopt;
}

Expectation evaluate(const Case& test, const Profile& /*profile*/, Trace* trace) {
  if (Breach found = check(test)) return *found;
  const Tensor& x = *test.inputs[0];
  std::optional<Quantization> quantization =
      test.outputs.empty() ? std::nullopt : test.outputs[0].quantization;
  if (!quantization) quantization = x.quantization;
  // An axis of x means nothing in another shape.
  if (quantization && quantization->axis) quantization.reset();
  Tensor y(x.type(), result_shape(test), quantization);
  std::ranges::copy(x.bytes(), y.bytes().begin());
  if (trace && trace->lane < y.size()) {
    trace->note("shape", y.shape(), text("from ", given_shape(test)));
    trace->note("y", y.describe_lane(trace->lane), "the same lane of x");
  }
  return expect(ExpectedTensor(std::move(y)));
}

Level level(const Case& valid) {
  return usual_level(valid, result_shape(valid), optional_input(valid, 1) != shape_input(valid));
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  const Tensor& x = *valid.inputs[0];
  return text("x", index_of(lane, x.shape()), " of ", x.describe_type(), " as ",
              given_shape(valid));
}

}  // namespace

const Tensor* shape_input(const Case& test) {
  const Tensor* input = optional_input(test, 1);
  return input && input->type() == kI32 && input->rank() == 1 ? input : nullptr;
}

Shape given_shape(const Case& test) {
  const Tensor* input = shape_input(test);
  if (!input) {
    const auto& attribute = test.attributes.get<Integers>("new_shape");
    return attribute == Shape{0} ? Shape{} : attribute;
  }
  Shape shape(input->size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = input->integer(axis);
  return shape;
}

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.reshape";
  static const OpDescriptor op{
      .name = kName,
      .summary = "the same bytes in another shape: any type",
      .input_roles = {"x", "shape"},
      .attributes = {{"new_shape", AttributeKind::integers, Integers{}}},
      .rules = list_rules(kName, {kOperands, kExtents, kSameLanes}, {kTypes, kInferable}),
      .features = {kRank<result_shape>, kElements<result_shape>},
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return !check(test); },
      .level = level,
      .prepare = no_parameters,
      .describe_lane = describe_lane};
  return op;
}

}  // namespace assay::tfl::reshape
