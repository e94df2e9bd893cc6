// Cases, results and known failures.
#include <filesystem>
#include <sstream>

#include "conformance/diagnose/known_failures.h"
#include "fuzz/parsers/parsers.h"
#include "reference/core/error.h"
#include "reference/registry/registry.h"
#include "vectors/format/case_json.h"
#include "vectors/format/files.h"

namespace assay::parsers {
namespace {

JsonReader reader_of(const std::string& input) {
  return {std::make_unique<std::istringstream>(input), "input"};
}

void read_cases(const std::string& input) {
  constexpr std::uint64_t kLongestSweep = 4096;
  JsonReader reader = reader_of(input);
  while (const std::optional<Json> json = reader.next()) {
    const StoredCase stored = read_case(*json, all_ops());
    doubt_about_keys(*json, *stored.test.op);
    if (stored.test.sweep && stored.test.sweep->count > kLongestSweep) continue;
    const Golden golden = reevaluate(stored, kDefaultProfile);
    if (golden.test.op->prepare && golden.test.op->has_answer(golden.test))
      golden.test.op->prepare(golden.test, kDefaultProfile);
    const std::string line = to_line(golden);
    try {
      const StoredCase again = read_case(reader_of(line).next().value(), all_ops());
      require(to_line(as_stored(again, kDefaultProfile)) == line,
              "a written case reads back changed");
    } catch (const Error& error) {
      throw std::logic_error(text("a written case does not read back: ", error.what()));
    }
  }
}

std::string result_line(const Answer& answer) {
  JsonWriter out;
  write_members(out.begin_object(), answer);
  return out.end_object().line();
}

void read_results(const std::string& input) {
  JsonReader reader = reader_of(input);
  while (const std::optional<Json> json = reader.next()) {
    const Answer answer = read_answer(*json);
    require(read_answer(reader_of(result_line(answer)).next().value()) == answer,
            "a written result reads back changed");
  }
}

std::vector<std::string> sample_lines() {
  std::vector<std::string> lines{
      R"({"op":"arith.subf","inputs":[{"type":"f16","shape":[2],"values":[1.5e3,"-inf"]},)"
      R"({"type":"f16","shape":[2],"values":["0x1p-3","nan"]}]})"};
  for (const Golden& golden : samples()) lines.push_back(to_line(golden));
  return lines;
}

std::vector<std::string> sample_results() {
  std::vector<std::string> lines{result_line(Refused{"no"}), result_line(Declined{"no"}),
                                 result_line(Computed{{}, "() -> (1)", {{1, -2}}, Digest{7}})};
  for (const Golden& golden : samples()) {
    if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected))
      lines.push_back(result_line(Computed{{outputs->front().tensor()}}));
  }
  return lines;
}

std::vector<std::string> sample_entries() {
  std::vector<std::string> lines;
  constexpr std::size_t kLongestSeed = 1 << 14;
  for (const auto& file : std::filesystem::recursive_directory_iterator("conformance/known")) {
    if (file.is_directory()) continue;
    const auto input = open_for_reading(file.path());
    for (std::string line; std::getline(*input, line);) {
      if (line.size() <= kLongestSeed) lines.push_back(line);
    }
  }
  return lines;
}

void read_entries(const std::string& input) {
  read_known_failures(reader_of(input), all_ops(), [](StoredCase stored) {
    return reevaluate(std::move(stored), kDefaultProfile);
  });
}

}  // namespace

Parser cases() { return {"cases", read_cases, sample_lines}; }
Parser results() { return {"results", read_results, sample_results}; }
Parser known_failures() { return {"known-failures", read_entries, sample_entries}; }

}  // namespace assay::parsers
