// Which cases a proof of a kernel can be about.
#pragma once

#include <optional>
#include <string>

#include "reference/core/op.h"

namespace assay::layer {

// For a case with an answer.
std::optional<std::string> why_out_of_scope(const Case& valid, const Profile& profile);

// About the steps of a kernel's inner loop.
std::uint64_t work_of(const Case& in_scope);

// Cases with the same key differ only in what a proof leaves free.
std::string shape_key(const Case& in_scope, const Profile& profile);

// "x [1, 4, 4, 3], w [2, 3, 3, 3], stride_h 2"
std::string shape_in_words(const Case& in_scope);

}  // namespace assay::layer
