#include "conformance/judge/results_file.h"

#include <utility>

#include "conformance/judge/judge.h"
#include "vectors/format/tensor_json.h"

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
  if (has_no_right_answer(golden)) {
    return Verdict::of(golden, Outcome::unspecified);
  }
  if (!found) return Verdict::failed(std::move(golden), {FailureKind::missing, "no result"});
  reader_.seek(found.mapped());
  const Json line = reader_.next().value();
  const Answer answer = read_answer(line);
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  if (const auto outputs = line.find("outputs"); outputs && expected) {
    std::size_t position = 0;
    outputs->for_each("\"outputs\"", [&](Json output) {
      if (position < expected->size()) require_bits_of_nans(output, (*expected)[position++]);
    });
  }
  return assay::judge(std::move(golden), answer);
}

}  // namespace assay
