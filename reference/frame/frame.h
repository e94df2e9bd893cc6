// All that an op's file needs, but for its pattern.
#pragma once

#include <algorithm>

#include "reference/core/concatenate.h"
#include "reference/frame/activation.h"
#include "reference/frame/features.h"
#include "reference/frame/lane.h"
#include "reference/frame/op.h"
#include "reference/frame/rules.h"
#include "reference/lane/intervals.h"

namespace assay::frame {
using namespace slots;
}
