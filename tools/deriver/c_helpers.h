// The small C functions that starter kernels call. A starter has only those that it uses.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace assay::derive {

// A key is the function's name. Where a name has several versions, a colon and a word follow it.
std::string helper_definitions(const std::set<std::string_view>& keys);

// Whether it is a keyword of C, or the name of one of these functions.
bool is_reserved_name(std::string_view name);

}  // namespace assay::derive
