#include "conformance/runner/results_file.h"

#include <utility>

#include "conformance/runner/judge.h"

namespace assay {

ResultsFile::ResultsFile(const std::string& path) : reader_(path) {
  JsonReader::Position start = reader_.position();
  for (; const std::optional<Json> json = reader_.next(); start = reader_.position()) {
    const std::string id(json->at("id").string("\"id\""));
    if (!positions_.emplace(id, start).second) json->fail(text("the id \"", id, "\" is repeated"));
  }
}

Verdict ResultsFile::judge(Golden golden) {
  const auto found = positions_.extract(golden.test.id);
  if (std::holds_alternative<Unspecified>(golden.expected)) {
    return Verdict::of(golden, Outcome::unspecified);
  }
  if (!found) return Verdict::failed(std::move(golden), {FailureKind::missing, "no result"});
  reader_.seek(found.mapped());
  return assay::judge(std::move(golden), read_answer(reader_.next().value()));
}

}  // namespace assay
