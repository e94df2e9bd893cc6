#pragma once

#include "reports/record/picture.h"

namespace assay {

// A <figure> with its title and its key.
std::string grid_figure(const Picture& picture);

}  // namespace assay
