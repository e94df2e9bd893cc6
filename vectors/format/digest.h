// A sweep's digest: XXH3-64 of its lanes as they lie in memory, each NaN made the canonical one.
#pragma once

#include <span>
#include <string>

#include "reference/core/op.h"
#include "vectors/format/json_reader.h"

namespace assay {

// From the reference, at some tens of millions of lanes a second.
Digest reference_digest(const Case& swept);

// Folds the bytes into a running hash.
std::uint64_t mixed(std::uint64_t hash, std::span<const std::byte> bytes);

// Of all that makes the case what it is, but not of what is expected.
std::uint64_t fingerprint_of(const Case& test);

// Sixteen hexadecimal digits, as xxhsum prints them.
std::string to_text(Digest digest);
Digest read_digest(Json json);

}  // namespace assay
