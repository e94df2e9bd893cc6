// A quick way through the f32 operations of a large layer. The host only computes what a double
// holds exactly, so neither its rounding mode nor its way with subnormals can reach a result.
#pragma once

#include <span>

#include "reference/lane/program.h"

namespace assay::frame {

// It is false, and leaves `out` as it was, unless it can do every element. `of` is the type of a.
bool apply_to_ordinary_singles(const Node& node, ElementType of, std::span<std::int64_t> out,
                               const std::int64_t* a, const std::int64_t* b);

// The same for one sum, which takes the place of `total`.
bool add_ordinary_singles(std::int64_t& total, std::int64_t term);

}  // namespace assay::frame
