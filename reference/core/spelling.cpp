#include "reference/core/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "reference/core/text.h"

namespace assay {
namespace {

constexpr std::size_t kLongestNameShown = 60;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

bool nearly_same(std::string_view a, std::string_view b) {
  constexpr std::size_t kStem = 4;
  const bool share_stem = a.size() >= kStem && same_letters(a.substr(0, kStem), b.substr(0, kStem));
  return share_stem || edit_distance(a.substr(0, kLongestNameShown), b) <= 2;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string_view>& known) {
  name = name.substr(0, kLongestNameShown);
  std::string message = text("unknown ", what, " \"", name, "\"");
  if (known.empty()) return message;
  const std::string_view nearest = std::ranges::min(known, {}, [&](std::string_view candidate) {
    const bool is_its_end = name.size() > 1 && candidate.ends_with(name);
    return std::pair(!is_its_end, edit_distance(name, candidate));
  });
  return text(message, "; did you mean \"", nearest, "\"?");
}

}  // namespace assay
