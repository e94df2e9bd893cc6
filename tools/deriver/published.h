// Structs whose members are not simply in the order of their tags. Most mirror another library's.
// A new op needs no row. An op gets one when a change would otherwise move a published member.
#pragma once

#include <string_view>
#include <vector>

#include "reference/core/op.h"

namespace assay::derive {

// A member that is no parameter: the decoder works it out, once it has read the parameters.
struct Computed {
  std::string_view type;
  std::string_view name;
  std::string_view value;  // in C
  std::string_view meaning;
};

struct Published {
  std::vector<std::string_view> ops = {};
  std::string_view comment = {};
  std::string_view order = {};  // names, with spaces between. The other members follow them
  std::vector<Computed> computed = {};
  std::string_view shared_name = {};  // for a struct of several ops, which is in assay/layers.h
};

// For an op that has none, a row with what its pattern needs.
const Published& published_for(const OpDescriptor& op);

}  // namespace assay::derive
