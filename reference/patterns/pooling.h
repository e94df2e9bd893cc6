// Each element of the output folds one channel of a window of x [B, H, W, C]. The terms are the
// elements of the window that lie inside x.
#pragma once

#include <memory>

#include "reference/frame/op.h"

namespace assay::frame {

std::shared_ptr<const Pattern> pooling();

}  // namespace assay::frame
