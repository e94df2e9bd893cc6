// A program and all that it starts, none of which outlives assay.
//
// A signal to the program's group would miss children that have left it, as ninja's compilers do,
// and a killed assay sends no signal at all. So a keeper stands between the two: a small process
// that adopts every orphan, and kills them all when its socket to assay closes.
#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "conformance/launch/file_handle.h"
#include "conformance/link/ending.h"

namespace assay {

class ProcessTree {
 public:
  // The program gets `streams` as its standard input, output and error.
  ProcessTree(std::vector<std::string> arguments, const std::array<FileHandle, 3>& streams);
  ~ProcessTree();
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;

  // Nothing while the program runs.
  std::optional<Ending> ending();
  // It becomes readable when the program ends.
  int descriptor() const { return lifeline_.get(); }

 private:
  pid_t keeper_ = 0;
  FileHandle lifeline_;
  std::optional<Ending> ending_;
};

[[noreturn]] void fail_to_start();

}  // namespace assay
