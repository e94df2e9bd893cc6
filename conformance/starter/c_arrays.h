// Cases as C, for a board that checks itself.
#pragma once

#include <memory>

#include "vectors/export/exporter.h"

namespace assay {

std::unique_ptr<Exporter> c_exporter();

}  // namespace assay
