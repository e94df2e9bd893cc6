#include "vectors/cases/int8/faults/windows.h"

#include <algorithm>
#include <utility>

#include "vectors/cases/edits.h"

namespace assay::int8 {

namespace {

// x becomes what the windows span, if they begin this far before it. Then nothing is padded.
void lay_out(Case& test, const Window& window, std::int64_t top, std::int64_t left,
             std::int64_t value) {
  const Tensor& x = *test.inputs[0];
  const auto span = [](const WindowAxis& axis) {
    return (axis.outputs() - 1) * axis.stride + axis.dilated_filter();
  };
  if (x.size() == 0 || window.rows.outputs() == 0 || window.columns.outputs() == 0) return;
  const Shape shape{x.shape()[0], span(window.rows), span(window.columns), x.shape()[3]};
  if (element_count(shape) > 64 * std::max(x.size(), kSmallCase)) return;
  Tensor padded(kI8, shape, x.quantization);
  for_each_index(shape, [&](std::size_t lane, Index at) {
    at[1] -= top;
    at[2] -= left;
    const bool is_inside =
        at[1] >= 0 && at[1] < window.rows.size && at[2] >= 0 && at[2] < window.columns.size;
    padded.set_integer(lane, is_inside ? x.integer(lane_of(at, x.shape())) : value);
  });
  test.inputs[0] = std::move(padded);
  test.attributes.set("padding", std::string("VALID"));
}

void mirror(Tensor& x) {
  const Tensor before = x;
  for_each_index(x.shape(), [&](std::size_t lane, Index at) {
    for (const std::size_t axis : {1, 2}) at[axis] = x.shape()[axis] - 1 - at[axis];
    x.set_bits(lane, before.bits(lane_of(at, x.shape())));
  });
}

}  // namespace

void pad_with(Case& test, const Window& window, std::int64_t value) {
  if (window.is_padded())
    lay_out(test, window, window.rows.padding(), window.columns.padding(), value);
}

void add_window_faults(Catalogue& catalogue, WindowOf window_of) {
  // In a mirror, the extra lane of an odd padding comes first.
  catalogue.add("leading-extra", "an odd padding puts its extra lane first",
                [=](const Case& valid, Trace* /*trace*/) -> std::optional<FaultEffect> {
                  const Window window = window_of(valid);
                  if (!window.is_padded() ||
                      std::min(window.rows.total_padding(), window.columns.total_padding()) < 0)
                    return std::nullopt;
                  Case mirrored = valid;
                  for (std::size_t i = 0; i < std::min<std::size_t>(2, valid.inputs.size()); ++i)
                    mirror(*mirrored.inputs[i]);
                  std::optional<Tensor> y = result_of(mirrored);
                  if (y) mirror(*y);
                  return y ? std::optional(FaultEffect::gives(*y)) : std::nullopt;
                });
  catalogue.misreads("negative-padding", "a negative padding is not raised to 0", [=](Case& test) {
    const Window window = window_of(test);
    if (window.rows.is_same &&
        std::min(window.rows.total_padding(), window.columns.total_padding()) < -1)
      lay_out(test, window, window.rows.total_padding() / 2, window.columns.total_padding() / 2,
              input_of(test).zero_point);
  });
  catalogue.misreads("swapped-strides", "the two strides are swapped", [](Case& test) {
    const AttributeValue of_rows = test.attributes.get<std::int64_t>("stride_h");
    test.attributes.set("stride_h", test.attributes.get<std::int64_t>("stride_w"));
    test.attributes.set("stride_w", of_rows);
  });
  catalogue.misreads("first-image", "every image of a batch reads the first", [](Case& test) {
    Tensor& x = *test.inputs[0];
    if (x.size() > 0) x = window(window(x, 0, 0, 1), 0, 0, x.shape()[0]);
  });
}

}  // namespace assay::int8
