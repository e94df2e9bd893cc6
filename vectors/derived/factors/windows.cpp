// The factors of a filter that slides over an image.
#include "reference/core/concatenate.h"
#include "vectors/derived/factors/shared.h"

namespace assay::derived {
using namespace frame;
namespace {

struct AxisNames {
  std::string_view size, filter, stride, dilation, padding, overhang, outputs, leading;
};

constexpr std::array kAxisNames{
    AxisNames{"input_height", "filter_h", "stride_h", "dilation_h", "padding_h", "overhang_h",
              "output_height", "padding_top"},
    AxisNames{"input_width", "filter_w", "stride_w", "dilation_w", "padding_w", "overhang_w",
              "output_width", "padding_left"}};

constexpr std::array kAxisNouns{
    AxisNames{"input height", "filter height", "vertical stride", "vertical dilation",
              "total vertical padding", "filter height less input height", "output height",
              "padding at the top"},
    AxisNames{"input width", "filter width", "horizontal stride", "horizontal dilation",
              "total horizontal padding", "filter width less input width", "output width",
              "padding on the left"}};

template <std::size_t axis, auto what>
std::int64_t along(const Case& c) {
  const Window window = window_of(c);
  return std::invoke(what, axis == 0 ? window.rows : window.columns);
}

template <auto what>
std::int64_t greater_of_both(const Case& c) {
  return std::max(along<0, what>(c), along<1, what>(c));
}

template <auto what>
std::int64_t product_of_both(const Case& c) {
  return along<0, what>(c) * along<1, what>(c);
}

template <auto what>
Factor whether_unequal(std::string_view name, std::span<const std::string_view> choices) {
  return {.name = name,
          .noun = name,
          .kind = Factor::choice,
          .of = [](const Case& c) { return std::int64_t{along<0, what>(c) != along<1, what>(c)}; },
          .choices = choices};
}

std::int64_t overhang_of(const WindowAxis& axis) { return axis.dilated_filter() - axis.size; }

template <std::size_t axis>
std::vector<Factor> axis_factors(bool dilates) {
  const AxisNames& names = kAxisNames[axis];
  const AxisNames& nouns = kAxisNouns[axis];
  std::vector<Factor> all{
      extent_factor(names.size, nouns.size, along<axis, &WindowAxis::size>),
      {.name = names.filter,
       .noun = nouns.filter,
       .kind = Factor::count,
       .of = along<axis, &WindowAxis::filter>,
       .bands = {{{1}},
                 {{2}},
                 {{3}},
                 {dilates ? Integers{4, 5, 5, 7} : Integers{4, 5, 7, 8}, 4, INT64_MAX}},
       .trials = {1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17},
       .in_models = dilates ? Integers{} : Integers{3, 7, 13, 19},
       .narrow_past = kPast8Bits},
      {names.stride,
       nouns.stride,
       Factor::number,
       along<axis, &WindowAxis::stride>,
       {{{1}}, {{2}}, {{3, 3, 4}, 3, INT64_MAX}},
       {1, 2, 3, 4, 5}},
      {names.padding,
       nouns.padding,
       Factor::count,
       along<axis, &WindowAxis::total_padding>,
       {{{-2}, INT64_MIN}, {{-1}}, {{0}}, {{2}, 2, INT64_MAX, 2}, {{1}, 1, INT64_MAX}}},
      {names.overhang,
       nouns.overhang,
       Factor::number,
       along<axis, overhang_of>,
       {{{-1}, INT64_MIN}, {{0}}, {{1}, 1, INT64_MAX}}},
      following(names.outputs, nouns.outputs, along<axis, &WindowAxis::outputs>),
      following(names.leading, nouns.leading, along<axis, &WindowAxis::padding>, Factor::number)};
  if (dilates) {
    all.push_back({names.dilation,
                   nouns.dilation,
                   Factor::number,
                   along<axis, &WindowAxis::dilation>,
                   {{{1}}, {{2, 2, 3}, 2, INT64_MAX}},
                   {1, 2, 3, 4}});
  }
  return all;
}

// A dilated filter may step over all of a small input, and then shows little.
bool reads_the_input(const WindowAxis& axis) {
  std::int64_t reading = 0;
  for (std::int64_t output = 0; output < axis.outputs(); ++output) {
    bool reads = false;
    for (std::int64_t tap = 0; tap < axis.filter; ++tap)
      reads |= axis.position(output, tap) >= 0 && axis.position(output, tap) < axis.size;
    reading += reads ? 1 : 0;
  }
  return 2 * reading >= axis.outputs();
}

WindowAxis axis_in(const FactorValues& values, const AxisNames& names) {
  return {values.get(names.size), values.get(names.filter), values.get(names.stride),
          values.get(names.dilation), values.get("same_padding", 0) == 1};
}

}  // namespace

std::vector<Factor> window_factors(bool dilates) {
  using Choices = std::array<std::string_view, 2>;
  static constexpr Choices kPaddings{"VALID padding", "SAME padding"};
  static constexpr Choices kStrides{"two equal strides", "two different strides"};
  static constexpr Choices kFilters{"a square filter", "a filter that is not square"};
  static constexpr Choices kImages{"a square input", "an input that is not square"};
  static constexpr Choices kBorders{"the same padding at the top and on the left",
                                    "different padding at the top and on the left"};
  static constexpr Choices kDilations{"two equal dilations", "two different dilations"};
  std::vector<Factor> all = concatenate(
      axis_factors<0>(dilates), axis_factors<1>(dilates),
      std::vector{choice_factor("same_padding", kPaddings, along<0, &WindowAxis::is_same>),
                  following("stride", "greater stride", greater_of_both<&WindowAxis::stride>,
                            Factor::number),
                  following("padding", "greater total padding",
                            greater_of_both<&WindowAxis::total_padding>, Factor::number),
                  following("leading_padding", "greater padding at the top or left",
                            greater_of_both<&WindowAxis::padding>, Factor::number),
                  following("taps", "filter area", product_of_both<&WindowAxis::filter>),
                  following("input_pixels", "input area", product_of_both<&WindowAxis::size>),
                  following("output_pixels", "output area", product_of_both<&WindowAxis::outputs>),
                  whether_unequal<&WindowAxis::stride>("unequal_strides", kStrides),
                  whether_unequal<&WindowAxis::filter>("oblong_filter", kFilters),
                  whether_unequal<&WindowAxis::size>("oblong_input", kImages),
                  whether_unequal<&WindowAxis::padding>("unequal_paddings", kBorders)});
  if (dilates) {
    all.push_back(following("dilation", "greater dilation", greater_of_both<&WindowAxis::dilation>,
                            Factor::number));
    all.push_back(whether_unequal<&WindowAxis::dilation>("unequal_dilations", kDilations));
  }
  for (Factor& factor : all) {
    factor.topic = "geometry";
    if (factor.name.starts_with("dilation_")) factor.typical = {1};
    if (factor.name.starts_with("stride_")) factor.typical = {1, 1, 2};
  }
  return all;
}

std::vector<Joint> window_joints(const Factors& own) {
  std::vector<Joint> joints;
  for (const AxisNames& names : kAxisNames) {
    Joint& joint = joints.emplace_back(joint_of(
        own, {names.size, names.filter, names.stride, names.dilation, "same_padding"},
        [&](const FactorValues& values) {
          const WindowAxis axis = axis_in(values, names);
          return (axis.is_same || overhang_of(axis) <= 0) && reads_the_input(axis);
        },
        Joint::examples));
    FactorValues values(own.all);
    for (Integers& together : joint.values) {
      for (std::size_t i = 0; i < together.size(); ++i) values.set(joint.names[i], together[i]);
      const WindowAxis axis = axis_in(values, names);
      together.insert(together.end(), {axis.total_padding(), overhang_of(axis)});
    }
    joint.names.insert(joint.names.end(), {names.padding, names.overhang});
  }
  return joints;
}

Window window_in(const FactorValues& values) {
  Window window{axis_in(values, kAxisNames[0]), axis_in(values, kAxisNames[1])};
  for (WindowAxis* axis : {&window.rows, &window.columns}) {
    if (!axis->is_same) axis->size = std::max(axis->size, axis->dilated_filter());
  }
  return window;
}

}  // namespace assay::derived
