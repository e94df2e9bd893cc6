// Finds the reports of sanitizers, and of Valgrind, in what a backend logs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay {

struct SanitizerReport {
  std::string cause;    // without the numbers that change from case to case
  std::string excerpt;  // its first lines, and its summary
  bool may_go_on;       // as UBSan does, so a later crash need not belong to it
};

class SanitizerWatch {
 public:
  void read(std::string_view logged);
  // The first report since the last call.
  std::optional<SanitizerReport> take() { return std::exchange(report_, std::nullopt); }

 private:
  void end_line();

  std::string line_;
  std::optional<SanitizerReport> report_;
  int lines_kept_ = 0;
};

}  // namespace assay
