// Where a failure lies in its tensors, as grids that a page can draw.
#pragma once

#include "reports/record/verdict.h"

namespace assay {

struct Picture {
  enum Cell : char { plain = '.', wrong = 'x', padding = '-', tap = 't', tap_on_padding = '+' };

  std::string title;
  Words rows;  // of cells
};

// None where the list of elements says it all.
std::vector<Picture> pictures_of(const Verdict::Evidence& evidence);

}  // namespace assay
