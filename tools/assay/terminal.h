#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace assay::cli {

bool stdout_takes_colour();

void warn(const std::string& message);
void warn_of_each(const std::vector<std::string>& messages);

// A bar on standard error, if that is a terminal. It leaves no trace.
class Progress {
 public:
  Progress();
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(double share, std::uint64_t cases, std::uint64_t failed = 0);
  void clear();

 private:
  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace assay::cli
