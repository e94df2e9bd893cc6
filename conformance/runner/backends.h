// From the B of --backend to a program.
#pragma once

#include <string>
#include <vector>

namespace assay {

struct BackendListing {
  std::string name;
  std::string summary;
  std::string missing;  // why it cannot run here and how to get it; empty if it can
};

std::vector<BackendListing> list_backends();

// The program and its arguments. Throws Error if it is unknown or not built.
std::vector<std::string> backend_command(const std::string& spec);

}  // namespace assay
