#pragma once

#include "reference/families/int8/requantizer.h"

namespace assay::tfl::mul {

int8::Requantizer requantizer(const Case& valid, const Profile::Choices& choices = {});

// Whether 32 bits are not enough for some lane.
bool overflows(const Case& valid);

const OpDescriptor& descriptor();

}  // namespace assay::tfl::mul
