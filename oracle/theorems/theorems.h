// What `assay prove --lemmas` proves.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "oracle/smt/query_log.h"

namespace assay {

struct TheoremResult {
  std::string_view id;
  std::string_view statement;
  Proof verdict;
};

// With `falsified`, each statement has one slip put into it, and must then be refuted.
std::vector<TheoremResult> prove_theorems(bool falsified = false, const QueryLog& log = {});

}  // namespace assay
