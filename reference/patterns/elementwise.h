// Each element of the output is made from the same element of each input, after broadcasting.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "reference/frame/op.h"

namespace assay::frame {

// A line that describes an element names these attributes, where they are not at their defaults.
std::shared_ptr<const Pattern> elementwise(std::vector<std::string_view> telling_attributes = {});

Breach check_broadcast(const Case& test);

inline constexpr Condition kShapesBroadcast{"The shapes of a and b broadcast, as in NumPy",
                                            check_broadcast};

// For an op on a and b that broadcasts.
std::vector<Feature> broadcast_features();
// For one that has an activation too.
std::vector<Feature> binary_features();

}  // namespace assay::frame
