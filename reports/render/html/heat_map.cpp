#include "reports/render/html/heat_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/record/wording.h"

namespace assay {
namespace {

constexpr int kSide = 256;
constexpr std::array<std::uint32_t, 3> kLeastOfShade{1, 2, 8};

// Integers lie in the order of their values, and floats in that of their codes.
class Grid {
 public:
  Grid(ElementType type, const std::vector<std::uint32_t>& pairs)
      : type_(type), pairs_(pairs), size_(1 << type.width()) {}

  int size() const { return size_; }

  std::string label(int position) const {
    return type_.is_float() ? hexadecimal(code(position), 8) : type_.describe(code(position));
  }

  // Each run of pairs with at least that many wrong lanes, as a stroke.
  std::string strokes(std::uint32_t least) const {
    std::string path;
    for (int a = 0; a < size_; ++a) {
      for (int b = 0; b < size_; ++b) {
        const int start = b;
        while (b < size_ && pairs_[kSide * code(a) + code(b)] >= least) ++b;
        if (b > start) path += fmt::format("M{} {}.5h{}", start, a, b - start);
      }
    }
    return path;
  }

 private:
  std::size_t code(int position) const {
    return !type_.is_float() && type_.is_signed() ? position ^ size_ / 2 : position;
  }

  ElementType type_;
  const std::vector<std::uint32_t>& pairs_;
  int size_;
};

}  // namespace

std::string heat_map(const Report::Group& entry) {
  const std::vector<std::uint32_t>& pairs = entry.second.wrong_pairs;
  const std::optional<ElementType> type = ElementType::named(entry.first.subject.type);
  if (pairs.empty() || !type || type->width() > 8) return "";
  const Grid grid(*type, pairs);
  std::string svg =
      fmt::format(R"svg(<svg class="heat" viewBox="-36 -20 300 284" role="img">)svg"
                  "<title>The pairs of operands that give a wrong result</title>"
                  R"svg(<rect width="256" height="256"/><g transform="scale({})">)svg",
                  kSide / grid.size());
  for (std::size_t shade = 0; shade < kLeastOfShade.size(); ++shade)
    svg += fmt::format(R"(<path class="s{}" d="{}"/>)", shade, grid.strokes(kLeastOfShade[shade]));
  svg += fmt::format(
      R"(</g><text y="-6">{0}</text><text x="128" y="-6" text-anchor="middle">b</text>)"
      R"(<g text-anchor="end"><text x="256" y="-6">{1}</text><text x="-5" y="8">{0}</text>)"
      R"(<text x="-5" y="132">a</text><text x="-5" y="256">{1}</text></g></svg>)",
      grid.label(0), grid.label(grid.size() - 1));
  const auto wrong = std::ranges::count_if(pairs, [](std::uint32_t lanes) { return lanes > 0; });
  return fmt::format(
      R"(<figure>{}<figcaption>{} wrong: <i class="s0"></i>once, <i class="s1"></i>2 to 7 times, )"
      R"(<i class="s2"></i>more often. The rest were right or not tried.</figcaption></figure>)",
      svg, counted(wrong, "operand pair"));
}

}  // namespace assay
