#pragma once

#include "reference/families/int8/requantizer.h"

namespace assay::tfl::quantize {

// Of a case from i8.
int8::Requantizer requantizer(const Case& valid, const Profile::Choices& choices = {});

// The output's scale and zero point at that lane.
QuantParams output_at(const Case& valid, std::size_t lane);

// Whether 32 bits are not enough for some lane.
bool overflows(const Case& valid);

const OpDescriptor& descriptor();

}  // namespace assay::tfl::quantize
