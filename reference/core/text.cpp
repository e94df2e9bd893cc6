#include "reference/core/text.h"

#include <array>
#include <charconv>

namespace assay {
namespace {

template <typename Float>
void append_shortest(std::string& out, Float value) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

}  // namespace

void append_text(std::string& out, std::string_view part) { out += part; }
void append_text(std::string& out, float part) { append_shortest(out, part); }
void append_text(std::string& out, double part) { append_shortest(out, part); }

void append_text(std::string& out, std::span<const std::int64_t> part) {
  out += '[';
  for (std::size_t i = 0; i < part.size(); ++i) out += text(i == 0 ? "" : ", ", part[i]);
  out += ']';
}

std::string hexadecimal(Bits bits, int width) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out(2 + (width + 3) / 4, 'x');
  out[0] = '0';
  for (std::size_t i = out.size(); i-- > 2; bits >>= 4)
    out[i] = kDigits[static_cast<std::size_t>(bits) & 0xf];
  return out;
}

}  // namespace assay
