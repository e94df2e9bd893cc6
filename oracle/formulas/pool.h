// What the two pools share, which is all but how a window's lanes become one.
#pragma once

#include <cstdint>

#include "oracle/formulas/by_eigen.h"
#include "oracle/opinion/question.h"

namespace assay::opinion {

// `finish` makes a raw lane from the fold of a window's taps and their count, which is positive.
Opinion answer_pool(const Question& question, Fold fold,
                    std::int64_t (*finish)(std::int64_t folded, std::int64_t taps));

}  // namespace assay::opinion
