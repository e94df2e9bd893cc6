// The kit's header and decoder for each op that has prepared parameters. clang-format lays them
// out.
#pragma once

#include <span>
#include <string>

#include "tools/deriver/members.h"

namespace assay::derive {

std::string kit_header(const ParameterStruct& own);
std::string kit_decoder(const ParameterStruct& own);

// assay/layers.h, with the structs that several ops share.
std::string layers_header(std::span<const ParameterStruct> all);

// For the fuzzer of the kit.
std::string decoder_list(std::span<const ParameterStruct> all);

}  // namespace assay::derive
