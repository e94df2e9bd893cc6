// Answers from a backend that was run elsewhere.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "reports/record/verdict.h"

namespace assay {

// Results may come in any order. Only where each one starts is kept in memory.
class ResultsFile {
 public:
  // Throws Error for a bad line or a repeated id.
  explicit ResultsFile(const std::string& path);

  // A case with no result has failed.
  Verdict judge(Golden golden);

  bool has(const std::string& id) const { return positions_.contains(id); }
  std::size_t unused() const { return positions_.size(); }

 private:
  JsonReader reader_;
  std::unordered_map<std::string, JsonReader::Position> positions_;
};

}  // namespace assay
