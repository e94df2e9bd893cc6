#pragma once

#include <optional>
#include <string>
#include <vector>

namespace assay {

struct KernelOptions {
  std::vector<std::string> files = {};
  std::string target = "host";
  std::vector<std::string> cflags = {};
  std::string compiler = {};
  std::string adapter = {};
  std::optional<int> stack_size = {};
  bool sanitizes = false;
  bool counts_coverage = false;
};

}  // namespace assay
