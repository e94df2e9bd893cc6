#include "vectors/derived/layers/window_families.h"

namespace assay::int8 {

namespace {

Window with_another_axis(Draw& draw, WindowAxis axis, bool is_columns) {
  WindowAxis other{.filter = draw.random.between(1, 2),
                   .stride = draw.random.between(1, 2),
                   .is_same = axis.is_same};
  other.size = other.filter + draw.random.between(0, 1);
  return is_columns ? Window{other, axis} : Window{axis, other};
}

Window every_window(Draw& draw, bool dilates) {
  const bool is_columns = draw.digit(2) == 1;
  WindowAxis axis{.filter = draw.each(std::array{3, 2, 1, 4, 5}),
                  .stride = draw.each(std::array{2, 1, 3}),
                  .is_same = draw.digit(2) == 0};
  const auto remainder = static_cast<std::int64_t>(draw.digit(3));
  axis.dilation = dilates ? draw.each(std::array{1, 2, 3}) : 1;
  // A filter may also be larger than all of x.
  const std::int64_t least =
      axis.is_same && draw.random.one_in(3) ? 1 : axis.dilated_filter() + axis.stride;
  axis.size = least + remainder;
  return with_another_axis(draw, axis, is_columns);
}

Window skipping_window(Draw& draw) {
  const bool is_columns = draw.digit(2) == 1;
  WindowAxis axis{.filter = draw.each(std::array{1, 2, 3}), .is_same = draw.digit(4) != 3};
  axis.stride = axis.filter + draw.random.between(1, 4);
  axis.size = axis.stride * draw.random.between(1, 3);
  Window window = with_another_axis(draw, axis, is_columns);
  WindowAxis& other = is_columns ? window.rows : window.columns;
  other.size = other.filter = 3;
  return window;
}

Window long_window(Draw& draw) {
  const bool is_columns = draw.digit(2) == 1;
  WindowAxis axis{
      .size = draw.random.between(257, 300), .filter = 2, .is_same = draw.digit(2) == 0};
  switch (draw.digit(3)) {
    case 0: break;
    case 1: axis.stride = draw.random.between(128, 256); break;
    default: axis.filter = draw.random.between(129, 257); axis.stride = 40;
  }
  return is_columns ? Window{{.is_same = axis.is_same}, axis}
                    : Window{axis, {.is_same = axis.is_same}};
}

Window wide_window(Draw& draw) {
  const bool is_columns = draw.digit(2) == 1;
  const std::int64_t wide = INT16_MAX + draw.random.between(1, 99);
  const WindowAxis axis = draw.each(
      std::array<WindowAxis, 4>{{{.size = wide + 2, .filter = 2, .stride = wide},
                                 {.size = wide, .filter = wide, .stride = wide},
                                 {.size = wide + 3, .filter = 2, .dilation = wide},
                                 {.size = 3, .filter = 3, .dilation = 1 << 16, .is_same = true}}});
  return is_columns ? Window{{.is_same = axis.is_same}, axis}
                    : Window{axis, {.is_same = axis.is_same}};
}

}  // namespace

Families window_families(const MakeWindowed& make, bool dilates) {
  return {
      i8_family(
          "windows", "a wrong padding, stride or dilation: every small combination, on each axis",
          [=](Draw& draw) { return make(draw, every_window(draw, dilates)); }, dilates ? 540 : 180,
          2),
      i8_family(
          "skipped-inputs", "a negative padding, where the stride is longer than the filter",
          [=](Draw& draw) { return make(draw, skipping_window(draw)); }, 24),
      i8_family(
          "long-axes", "a position, stride or filter size in 8 bits",
          [=](Draw& draw) { return make(draw, long_window(draw)); }, 12, 0),
      i8_family(
          "wide-windows", "a position, stride, dilation or filter size in 16 bits",
          [=](Draw& draw) { return make(draw, wide_window(draw)); }, dilates ? 8 : 4, 0)};
}

Window three_by_three() {
  return {{.size = 1, .filter = 3, .is_same = true}, {.size = 1, .filter = 3, .is_same = true}};
}

}  // namespace assay::int8
