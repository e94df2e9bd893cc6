// A backend served within this process.
#pragma once

#include <string>
#include <string_view>

#include "assay/kit.h"
#include "conformance/link/reply.h"

namespace assay::simd {

inline constexpr std::size_t kLoopbackArena = 4 << 20;

std::string framed(const std::string& request);

// Returns all the frames that the backend sends.
std::string serve(const assay_backend& backend, std::string_view frames, void* arena);

Reply reply_in(std::string_view frames);

}  // namespace assay::simd
