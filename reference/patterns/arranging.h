// What ops share that name an axis, or that draw their own attributes and inputs.
#pragma once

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

// One time in three it counts from the end.
inline std::int64_t spelled(Random& random, std::int64_t axes, std::int64_t axis) {
  return random.one_in(3) ? axis - axes : axis;
}

// A constant i32 tensor, such as a shape.
Tensor constant_of(const Integers& values, Shape shape);
// The shape has as many elements.
void give_shape(Tensor& x, Shape shape);
// One whose extent is from 1 to `longest`. A tensor without such an axis is given one.
std::int64_t draw_axis(Random& random, Tensor& x, std::int64_t longest = kMaxExtent);

}  // namespace assay::frame
