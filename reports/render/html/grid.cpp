#include "reports/render/html/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/render/markup.h"

namespace assay {
namespace {

constexpr int kPixelsOfACell = 20;

struct Look {
  Picture::Cell cell;
  std::string_view style;
  std::string_view key;
};

constexpr std::array kCellLooks{
    Look{Picture::plain, "plain", ""}, Look{Picture::wrong, "wrong", "wrong"},
    Look{Picture::tap, "tap", "in the window"}, Look{Picture::padding, "pad", "padding"},
    Look{Picture::tap_on_padding, "tap pad", "padding in the window"}};

std::string squares_of(const Picture& picture, Picture::Cell cell) {
  std::string path;
  for (std::size_t row = 0; row < picture.rows.size(); ++row) {
    for (std::size_t column = 0; column < picture.rows[row].size(); ++column) {
      if (picture.rows[row][column] == cell)
        path += fmt::format("M{}.1 {}.1h.8v.8h-.8z", column, row);
    }
  }
  return path;
}

}  // namespace

std::string grid_figure(const Picture& picture) {
  if (picture.rows.empty()) return "";
  std::string squares;
  std::string key;
  for (const Look& look : kCellLooks) {
    const std::string path = squares_of(picture, look.cell);
    if (path.empty()) continue;
    squares += fmt::format(R"(<path class="{}" d="{}"/>)", look.style, path);
    if (!look.key.empty())
      key += fmt::format(R"( <span><i class="{}"></i>{}</span>)", look.style, look.key);
  }
  const std::size_t width = picture.rows[0].size();
  return fmt::format(
      R"(<figure class="grid"><svg viewBox="0 0 {0} {1}" width="{2}" role="img"><title>{3}</title>{4}</svg>)"
      "<figcaption>{3}.{5}</figcaption></figure>",
      width, picture.rows.size(), width * kPixelsOfACell, as_markup(picture.title), squares, key);
}

}  // namespace assay
