#pragma once

#include <cstddef>

namespace assay {

// Of the inputs of a case, or of its outputs.
inline constexpr std::size_t kMaxTensorsInAList = 1024;

}  // namespace assay
