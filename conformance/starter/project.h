// What `assay init` writes.
#pragma once

#include <map>
#include <string>

#include "reference/core/op.h"

namespace assay {

struct Project {
  std::map<std::string, std::string> files;
  std::vector<std::string> kernel_files;
};

// `target` is host, port or a board. Throws Error if there is no template for it or for an op.
Project starter_project(const std::vector<const OpDescriptor*>& ops, const std::string& target);

// The kit and an adapter, for firmware with a build of its own.
Project adapter_project(const std::string& adapter, const std::string& target);

std::vector<std::string> starter_targets();

}  // namespace assay
