#pragma once

#include <string>

namespace assay {

// How a process ended.
struct Ending {
  bool is_clean() const { return status == 0 && signal == 0; }
  // "killed by SIGSEGV (Segmentation fault)", "exited with status 3"
  std::string describe() const;

  int status = 0;
  int signal = 0;
};

}  // namespace assay
