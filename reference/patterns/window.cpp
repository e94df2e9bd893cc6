#include "reference/patterns/window.h"

#include <algorithm>
#include <functional>

#include "reference/core/concatenate.h"
#include "reference/frame/activation.h"

namespace assay::frame {
namespace {

// The two features, which have only their words so far, read this part of their axes.
template <auto part>
std::vector<Feature> per_axis(Feature of_rows, Feature of_columns) {
  of_rows.of = [](const Case& c) -> std::int64_t { return std::invoke(part, window_of(c).rows); };
  of_columns.of = [](const Case& c) -> std::int64_t {
    return std::invoke(part, window_of(c).columns);
  };
  return {of_rows, of_columns};
}

}  // namespace

Window window_of(const Case& test) {
  const Attributes& attributes = test.attributes;
  const Tensor* w = test.input(1);
  const std::int64_t filter_h = w ? w->shape()[1] : attributes.get<std::int64_t>("filter_h");
  const std::int64_t filter_w = w ? w->shape()[2] : attributes.get<std::int64_t>("filter_w");
  const bool is_same = attributes.get<std::string>("padding") == "SAME";
  const bool dilates = attributes.has("dilation_h");
  const auto axis = [&](std::size_t of_x, std::int64_t filter, std::string_view stride,
                        std::string_view dilation) {
    return WindowAxis{test.inputs[0]->shape()[of_x], filter, attributes.get<std::int64_t>(stride),
                      dilates ? attributes.get<std::int64_t>(dilation) : 1, is_same};
  };
  return {axis(1, filter_h, "stride_h", "dilation_h"), axis(2, filter_w, "stride_w", "dilation_w")};
}

std::vector<Tap> Window::taps(std::int64_t row, std::int64_t column) const {
  std::vector<Tap> all;
  list_taps(row, column, all);
  return all;
}

void Window::list_taps(std::int64_t row, std::int64_t column, std::vector<Tap>& all) const {
  const auto inside = [](const WindowAxis& axis, std::int64_t output) {
    const std::int64_t first = axis.position(output, 0);
    const auto taps_before = [&](std::int64_t position) {
      return std::clamp<std::int64_t>((position - first + axis.dilation - 1) / axis.dilation, 0,
                                      axis.filter);
    };
    return std::pair{taps_before(0), taps_before(axis.size)};
  };
  const auto [top, bottom] = inside(rows, row);
  const auto [left, right] = inside(columns, column);
  const std::int64_t first_row = rows.position(row, 0);
  const std::int64_t first_column = columns.position(column, 0);
  all.clear();
  for (std::int64_t jh = top; jh < bottom; ++jh) {
    for (std::int64_t jw = left; jw < right; ++jw)
      all.push_back({jh * columns.filter + jw, (first_row + jh * rows.dilation) * columns.size +
                                                   first_column + jw * columns.dilation});
  }
}

std::int64_t Window::reach() const {
  return std::max({rows.stride, rows.dilation, rows.dilated_filter(), columns.stride,
                   columns.dilation, columns.dilated_filter()});
}

std::string Window::describe() const {
  std::string words;
  if (rows.stride > 1 || columns.stride > 1)
    words += text(", stride ", rows.stride, " x ", columns.stride);
  if (rows.dilation > 1 || columns.dilation > 1)
    words += text(", dilation ", rows.dilation, " x ", columns.dilation);
  if (is_padded())
    words += text(", SAME with leading padding ", rows.padding(), " x ", columns.padding());
  return words;
}

void Window::note(Trace& trace, std::int64_t row, std::int64_t column) const {
  trace.note("padding", text(rows.padding(), ", ", columns.padding()), "leading rows and columns");
  trace.note("corner", text(rows.position(row, 0), ", ", columns.position(column, 0)),
             "where the first tap lies in x");
  trace.note("taps", taps(row, column).size(),
             text("of ", rows.filter, " x ", columns.filter, " lie inside x"));
}

std::vector<AttributeSpec> window_attributes(const std::vector<std::string_view>& own) {
  std::vector<AttributeSpec> specs{
      {"padding", AttributeKind::text, std::string("SAME"), {"SAME", "VALID"}}};
  std::vector<std::string_view> numbers{"stride_h", "stride_w"};
  numbers.insert(numbers.end(), own.begin(), own.end());
  for (const std::string_view name : numbers)
    specs.push_back({name, AttributeKind::integer, std::int64_t{1}});
  specs.push_back(activation_attribute());
  return specs;
}

Breach check_positive_window(const Case& test) {
  const Window window = window_of(test);
  for (const WindowAxis& axis : {window.rows, window.columns}) {
    if (std::min({axis.filter, axis.stride, axis.dilation}) < 1)
      return text("an axis has filter size ", axis.filter, ", stride ", axis.stride,
                  " and dilation ", axis.dilation);
  }
  return std::nullopt;
}

Breach check_output_size(const Case& test) {
  const Window window = window_of(test);
  for (const WindowAxis& axis : {window.rows, window.columns}) {
    if (axis.outputs() < 0)
      return text("a filter of ", axis.dilated_filter(), " over ", axis.size, " gives ",
                  axis.outputs());
  }
  return std::nullopt;
}

std::vector<ParameterSpec> window_parameters() {
  return {{"stride_h", "The step from one window to the next, in rows",
           [](const Case& c) { return Integers{window_of(c).rows.stride}; }},
          {"stride_w", "The step from one window to the next, in columns",
           [](const Case& c) { return Integers{window_of(c).columns.stride}; }},
          {"padding_h", "The rows of padding before x; there may be one more after it",
           [](const Case& c) { return Integers{window_of(c).rows.padding()}; }},
          {"padding_w", "The columns of padding before x; there may be one more after it",
           [](const Case& c) { return Integers{window_of(c).columns.padding()}; }}};
}

std::vector<Feature> window_features() {
  const std::vector<Feature> of_both{
      {"batch", "The number of images in x", [](const Case& c) { return c.inputs[0]->shape()[0]; }},
      {"input_channels", "The number of channels in x",
       [](const Case& c) { return c.inputs[0]->shape()[3]; }},
      {"stride", "The greater of the two strides",
       [](const Case& c) {
         return std::max(window_of(c).rows.stride, window_of(c).columns.stride);
       }},
      {"padding", "1 if some window reaches outside x",
       [](const Case& c) { return one_if(window_of(c).is_padded()); }},
      {"wide_window", "1 if a stride, a dilation or a dilated filter size is above 32,767",
       number<has_wide_window>, /*is_opt_in=*/true}};
  return concatenate(
      of_both,
      per_axis<&WindowAxis::size>({"input_h", "The height of x"}, {"input_w", "The width of x"}),
      per_axis<&WindowAxis::outputs>({"output_h", "The height of the result"},
                                     {"output_w", "The width of the result"}),
      per_axis<&WindowAxis::filter>({"filter_h", "The filter's height"},
                                    {"filter_w", "The filter's width"}),
      per_axis<&WindowAxis::stride>({"stride_h", "The stride in rows"},
                                    {"stride_w", "The stride in columns"}),
      per_axis<&WindowAxis::padding>({"padding_h", "The rows of padding before x"},
                                     {"padding_w", "The columns of padding before x"}));
}

std::vector<Feature> dilation_features() {
  const Feature greater{"dilation", "The greater of the two dilations", [](const Case& c) {
                          return std::max(window_of(c).rows.dilation,
                                          window_of(c).columns.dilation);
                        }};
  return concatenate({greater},
                     per_axis<&WindowAxis::dilation>({"dilation_h", "The dilation in rows"},
                                                     {"dilation_w", "The dilation in columns"}));
}

}  // namespace assay::frame
