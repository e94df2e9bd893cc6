#include "vectors/derived/factors/broadcasts.h"

#include "reference/patterns/broadcast.h"
#include "vectors/derived/factors/shared.h"

namespace assay::derived {
namespace {

// The axes on which a smaller operand keeps its extents. A shape has the first form that fits it.
constexpr std::array<std::string_view, 7> kKeptAxes{"", "C", "NHW", "NC", "HWC", "NWC", "NHC"};
constexpr std::int64_t kOneSided = std::ssize(kKeptAxes);
constexpr std::int64_t kTwoSided = 2 * kOneSided + 1;
constexpr std::int64_t kOtherForm = kTwoSided + 1;

constexpr std::array<std::string_view, kOtherForm + 1> kForms{
    "operands of one shape",
    "a single value as a",
    "a with a value for each channel",
    "a with a value for each pixel",
    "a with a value for each channel of each image",
    "a with one image",
    "a with one row",
    "a with one column",
    "a single value as b",
    "b with a value for each channel",
    "b with a value for each pixel",
    "b with a value for each channel of each image",
    "b with one image",
    "b with one row",
    "b with one column",
    "both operands broadcast",
    "an unusual broadcast"};

Shape keeping(std::string_view axes, Shape shape) {
  for (std::size_t axis = 0; axis < 4; ++axis) {
    if (axes.find("NHWC"[axis]) == std::string_view::npos) shape[axis] = 1;
  }
  return shape;
}

template <std::size_t operand>
std::int64_t is_broadcast(const Case& c) {
  const Shape result = *frame::broadcast_shape(c.inputs[0]->shape(), c.inputs[1]->shape());
  return std::int64_t{c.inputs[operand]->size() < element_count(result)};
}

Factor following_choice(std::string_view name, std::span<const std::string_view> choices,
                        Measure of) {
  return {.name = name,
          .noun = name,
          .kind = Factor::choice,
          .of = of,
          .choices = choices,
          .topic = "broadcast"};
}

}  // namespace

std::array<Shape, 2> broadcast_operands(std::int64_t form, const Shape& result) {
  if (form == 0) return {result, result};
  if (form == kTwoSided) return {keeping("NHC", result), keeping("WC", result)};
  if (form == kOtherForm) return {result, keeping("H", result)};
  const Shape smaller = keeping(kKeptAxes.at((form - 1) % kOneSided), result);
  return form <= kOneSided ? std::array{smaller, result} : std::array{result, smaller};
}

std::int64_t broadcast_form(const Shape& a, const Shape& b) {
  const std::array operands{as_image(a), as_image(b)};
  const Shape result = as_image(*frame::broadcast_shape(a, b));
  if (operands[0] != result && operands[1] != result) return kTwoSided;
  std::int64_t form = 0;
  while (form < kOtherForm && broadcast_operands(form, result) != operands) ++form;
  return form;
}

std::vector<ShapeClass> broadcast_classes() {
  const auto either_way = [](std::string_view name, std::int64_t form) {
    return ShapeClass{name, {{"broadcast", {form, form + kOneSided}}}};
  };
  return {{"one shape", {{"broadcast", {0}}}},
          either_way("single value", 1),
          either_way("for each channel", 2),
          either_way("for each pixel", 3)};
}

std::vector<Factor> broadcast_factors() {
  using Choices = std::array<std::string_view, 2>;
  static constexpr Choices kOfA{"a in the shape of the output", "a broadcast of a"};
  static constexpr Choices kOfB{"b in the shape of the output", "a broadcast of b"};
  static constexpr Choices kSingle{"no operand that is a single value",
                                   "a single value as an operand"};
  static constexpr Choices kOfChannels{"as many channels in a as in b",
                                       "a broadcast along the channels"};
  static constexpr Choices kRanks{"operands of one rank", "operands of different ranks"};
  Factor form = choice_factor("broadcast", kForms, [](const Case& c) {
    return broadcast_form(c.inputs[0]->shape(), c.inputs[1]->shape());
  });
  form.noun = "a broadcast";
  form.typical = {0, 0, 0, 1, 2, kOneSided + 1, kOneSided + 2, kOneSided + 4};
  return {
      form,
      choice_factor(
          "unequal_ranks", kRanks,
          [](const Case& c) { return std::int64_t{c.inputs[0]->rank() != c.inputs[1]->rank()}; }),
      following_choice("broadcast_a", kOfA, is_broadcast<0>),
      following_choice("broadcast_b", kOfB, is_broadcast<1>),
      following_choice("single_value", kSingle,
                       [](const Case& c) {
                         return std::int64_t{c.inputs[0]->size() == 1 || c.inputs[1]->size() == 1};
                       }),
      following_choice("broadcast_channels", kOfChannels, [](const Case& c) {
        return std::int64_t{as_image(c.inputs[0]->shape())[3] != as_image(c.inputs[1]->shape())[3]};
      })};
}

}  // namespace assay::derived
