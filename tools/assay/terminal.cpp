#include "tools/assay/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "reports/record/wording.h"

namespace assay::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool is_terminal(int fd) { return isatty(fd) != 0 && environment("TERM") != "dumb"; }

}  // namespace

bool stdout_takes_colour() { return is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty(); }

void warn(const std::string& message) { fmt::print(stderr, "assay: {}\n", printable(message)); }

void warn_of_each(const std::vector<std::string>& messages) {
  std::ranges::for_each(messages, warn);
}

Progress::Progress() : enabled_(is_terminal(STDERR_FILENO)) {}

void Progress::update(double share, std::uint64_t cases, std::uint64_t failed) {
  constexpr int kWidth = 30;
  if (!enabled_ || std::chrono::steady_clock::now() < next_draw_) return;
  next_draw_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  share = std::clamp(share, 0.0, 1.0);
  fmt::print(stderr, "\r[{:<{}}] {:3.0f}%  {}{}\033[K",
             std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth, 100 * share,
             counted(cases, "case"), failed > 0 ? ", " + with_commas(failed) + " failed" : "");
  shown_ = true;
}

void Progress::clear() {
  if (std::exchange(shown_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace assay::cli
