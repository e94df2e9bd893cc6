// The table of ops and types, with a column for each backend.
#pragma once

#include <span>

#include "reports/record/report.h"

namespace assay {

std::string badge(Conclusion conclusion);
std::string counts_of(const Tally& total);

// Of many ops, those on which nothing failed are folded away.
std::string matrix(std::span<const Report> reports, const Words& titles);

}  // namespace assay
