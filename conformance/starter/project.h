// What `assay init` writes.
#pragma once

#include <map>
#include <string>

#include "reference/core/op.h"

namespace assay {

struct Project {
  std::map<std::string, std::string> files;
  std::string kernel_file;
};

// `target` is host, port or a board. Throws Error if there is no template for it or for the op.
Project starter_project(const OpDescriptor& op, const std::string& target);

std::vector<std::string> starter_targets();

}  // namespace assay
