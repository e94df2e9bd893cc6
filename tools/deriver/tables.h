// The parts of an op's page that follow from its declaration, in Markdown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reference/core/op.h"

namespace assay::derive {

struct Section {
  std::string_view name;  // in its marker
  std::string_view heading;
  std::string body;  // empty if the op has nothing of the kind
};

std::vector<Section> sections_of(const OpDescriptor& op);

}  // namespace assay::derive
