#include "reports/record/picture.h"

#include <algorithm>

#include "reference/patterns/window.h"
#include "reports/record/example.h"

namespace assay {
namespace {

constexpr std::int64_t kMostCellsOnASide = 32;

// The part of an axis that is drawn.
struct Stretch {
  Stretch(std::int64_t length, std::int64_t around)
      : size(std::min(length, kMostCellsOnASide)),
        first(std::clamp<std::int64_t>(around - size / 2, 0, length - size)),
        is_whole(size == length) {}

  std::string in_words() const {
    return is_whole ? "" : text(" ", first, " to ", first + size - 1);
  }

  std::int64_t size;
  std::int64_t first;
  bool is_whole;
};

Words grid_of(const Stretch& down, const Stretch& across, const auto& cell_at) {
  Words rows(down.size);
  for (std::int64_t row = 0; row < down.size; ++row) {
    for (std::int64_t column = 0; column < across.size; ++column)
      rows[row] += cell_at(down.first + row, across.first + column);
  }
  return rows;
}

bool has_a_window(const Case& test) {
  return test.attributes.has("stride_h") && test.input(0)->rank() == 4;
}

// A cell of an image is a pixel with all its channels. Any other tensor is drawn as a matrix.
Picture wrong_elements(const ExpectedTensor& expected, const Tensor& got, std::int64_t first,
                       bool is_an_image) {
  const Shape& shape = got.shape();
  const std::int64_t depth = is_an_image ? shape[3] : 1;
  const std::int64_t width = is_an_image ? shape[2] : shape.back();
  const std::int64_t height =
      is_an_image ? shape[1] : static_cast<std::int64_t>(got.size()) / width;
  const std::int64_t plane = height * width * depth;
  const Stretch down(height, first % plane / depth / width);
  const Stretch across(width, first / depth % width);
  const auto cell_at = [&](std::int64_t row, std::int64_t column) {
    const std::int64_t start = first / plane * plane + (row * width + column) * depth;
    for (std::int64_t lane = start; lane < start + depth; ++lane) {
      if (!expected.allows(lane, got.bits(lane))) return Picture::wrong;
    }
    return Picture::plain;
  };
  return {text(is_an_image ? text("The pixels of image ", first / plane) : "The elements",
               " of the output ", got.describe_type(), ", in rows", down.in_words(), " and columns",
               across.in_words()),
          grid_of(down, across, cell_at)};
}

std::optional<Picture> window_at(const frame::Window& window, std::int64_t row,
                                 std::int64_t column) {
  const auto length_of = [](const frame::WindowAxis& axis) {
    return axis.size + std::max<std::int64_t>(axis.total_padding(), 0);
  };
  const Stretch down(length_of(window.rows), 0);
  const Stretch across(length_of(window.columns), 0);
  if (!down.is_whole || !across.is_whole || down.size * across.size == 1) return std::nullopt;
  const auto is_inside = [](const frame::WindowAxis& axis, std::int64_t cell) {
    return cell >= axis.padding() && cell < axis.padding() + axis.size;
  };
  const auto is_a_tap = [](const frame::WindowAxis& axis, std::int64_t output, std::int64_t cell) {
    const std::int64_t offset = cell - output * axis.stride;
    return offset >= 0 && offset < axis.dilated_filter() && offset % axis.dilation == 0;
  };
  const auto cell_at = [&](std::int64_t y, std::int64_t x) {
    const bool is_padding = !is_inside(window.rows, y) || !is_inside(window.columns, x);
    if (is_a_tap(window.rows, row, y) && is_a_tap(window.columns, column, x))
      return is_padding ? Picture::tap_on_padding : Picture::tap;
    return is_padding ? Picture::padding : Picture::plain;
  };
  return Picture{
      text("The input, with the window of the wrong pixel at row ", row, ", column ", column),
      grid_of(down, across, cell_at)};
}

}  // namespace

std::vector<Picture> pictures_of(const Verdict::Evidence& evidence) {
  const Case& test = evidence.golden.test;
  const Tensor* got = comparable_output(evidence);
  if (!got || !evidence.failure.element || !test.op->has_answer(test)) return {};
  const auto first = static_cast<std::int64_t>(*evidence.failure.element);
  const Shape& shape = got->shape();
  const bool is_an_image = has_a_window(test) && got->rank() == 4;
  std::vector<Picture> pictures;
  if (got->size() > 1) {
    pictures.push_back(wrong_elements(*failed_output(evidence), *got, first,
                                      is_an_image && shape[1] * shape[2] > 1));
  }
  if (!is_an_image) return pictures;
  const std::int64_t pixel = first / shape[3];
  if (auto window =
          window_at(frame::window_of(test), pixel / shape[2] % shape[1], pixel % shape[2]))
    pictures.push_back(std::move(*window));
  return pictures;
}

}  // namespace assay
