// Groups of operations that kernel authors know as one function.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "reference/lane/program.h"

namespace assay::derive {

struct Idiom {
  std::string_view helper;  // its key in c_helpers.h
  std::vector<frame::NodeId> arguments;
};

// The one that ends at this node. It takes and gives int32, as far as `intervals` shows.
std::optional<Idiom> idiom_at(const frame::Program& program, frame::NodeId id,
                              const std::vector<frame::Interval>& intervals);

// The a and b of a high_product that ends at this node, or nothing. That function is defined only
// for two int32, which intervals alone cannot show of a Newton iteration.
std::vector<frame::NodeId> int32_factors_at(const frame::Program& program, frame::NodeId id);

}  // namespace assay::derive
