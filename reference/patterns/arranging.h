// What ops share that name an axis, or that draw their own attributes and inputs.
#pragma once

#include "reference/frame/features.h"
#include "reference/frame/op.h"

namespace assay::frame {

// An axis that is negative counts from the end.
constexpr std::int64_t axis_among(std::int64_t axes, std::int64_t given) {
  return given < 0 ? given + axes : given;
}
constexpr bool is_an_axis_among(std::int64_t axes, std::int64_t given) {
  return given >= -axes && given < axes;
}

template <const Input& axis>
std::int64_t axis_in(const Case& c) {
  return c[axis].integer(0);
}
inline std::int64_t axis_attribute(const Case& c) { return c.attributes.get<std::int64_t>("axis"); }

template <const Input& axis>
constexpr Condition kOneAxis{"`axis` has one element", [](const Case& c) {
                               return unless(c[axis].size() == 1, "axis is ", c[axis].shape());
                             }};

template <const Input& x, std::int64_t (*given)(const Case&)>
constexpr Condition kAxisExists{
    "The axis is at least minus the rank of x, and less than that rank", [](const Case& c) {
      return unless(is_an_axis_among(std::ssize(c[x].shape()), given(c)), "the axis is ", given(c),
                    " and x is ", c[x].shape());
    }};

// A constant tensor, such as a shape.
Tensor constant_of(const Integers& values, Shape shape, ElementType type = kI32);

// For inputs that give a shape, an axis or positions.
template <const Input&... given>
constexpr Caveat kVariableIndices{Level::extended,
                                  "an input that gives a shape or an axis is not constant",
                                  [](const Case& c) { return (!c[given].constant || ...); }};

template <const Input& given>
bool has_wide_indices(const Case& c) {
  return c[given].type() == kI64;
}

template <const Input& given>
constexpr Caveat kWideIndices{Level::extended, "the positions or extents are given as i64",
                              has_wide_indices<given>};

template <const Input& given>
constexpr Feature kWideIndicesFeature{"wide_indices",
                                      "1 if the positions or extents are given as i64",
                                      number<has_wide_indices<given>>};

template <const Input&... given>
constexpr Condition kIndicesFit{
    .statement = "Each position or extent that is given as i64 fits i32",
    .check =
        [](const Case& c) {
          const auto all_fit = [](const Tensor& x) {
            return std::ranges::all_of(x.integers(), std::in_range<std::int32_t, std::int64_t>);
          };
          return unless((all_fit(c[given]) && ...), "one does not");
        },
    .spoil =
        [](Case& c) {
          ((c.inputs[given.position] = constant_of({std::int64_t{1} << 40}, {1}, kI64)), ...);
        }};

// One time in three it counts from the end.
inline std::int64_t spelled(Random& random, std::int64_t axes, std::int64_t axis) {
  return random.one_in(3) ? axis - axes : axis;
}

// Now and then a tensor of positions is i64, or is not constant.
inline ElementType draw_index_type(Random& random) { return random.one_in(8) ? kI64 : kI32; }
Tensor drawn_indices(Random& random, const Integers& values, Shape shape, ElementType type = kI32);

// A tensor with the type and the scale of x. Its floats are mostly such that sums of their products
// are exact in any order.
Tensor drawn_like(Random& random, const Tensor& x, Shape shape);

// Gives x the rank 4, and keeps its elements.
void make_an_image(Tensor& x);

// The mean distance of the elements from their zero point, and at least 1.
std::int64_t usual_size(const Tensor& x);

// Gives the output a scale and a zero point under which sums of about this size, in steps of
// `unit`, mostly spread over it. Half of the ratios are powers of two, which have many ties.
void spread_the_output(Random& random, Case& c, float unit, std::int64_t size);
// The shape has as many elements.
void give_shape(Tensor& x, Shape shape);
// One whose extent is from 1 to `longest`. A tensor without such an axis is given one.
std::int64_t draw_axis(Random& random, Tensor& x, std::int64_t longest = kMaxExtent);

}  // namespace assay::frame
