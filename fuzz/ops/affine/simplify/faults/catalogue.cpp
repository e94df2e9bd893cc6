#include <algorithm>
#include <iterator>

#include "fuzz/ops/affine/simplify/faults/rewriting.h"

namespace assay::affine::simplify {

Faults faults() {
  Faults all;
  for (const auto group : {fold_faults, cancelling_faults, row_faults})
    std::ranges::move(group(), std::back_inserter(all));
  return all;
}

}  // namespace assay::affine::simplify
