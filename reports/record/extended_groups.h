// A runtime may follow one rounding scheme, and also go wrong past its limits. In one group the two
// would match no model. So a run gathers wrong `extended` cases on their own, and joins them to the
// others unless that would hide such a match.
#pragma once

#include "reports/record/report.h"

namespace assay {

GroupKey key_by_level(const Report& report, const Verdict& failed);

GroupKey whatever_the_level(GroupKey key);

// Whether the group's subject has its extended cases in a group of their own.
bool is_parted_by_level(const Report& report, GroupKey key);

void rejoin_levels(Report& report);

}  // namespace assay
