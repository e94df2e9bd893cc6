// Cases as C, for a board that checks itself.
#pragma once

#include <memory>

#include "vectors/export/exporter.h"

namespace assay {

std::unique_ptr<Exporter> c_exporter();

// The flash that the export takes for an op of which it has any case.
std::size_t decoder_bytes(const OpDescriptor& op);

}  // namespace assay
