#include "reports/baseline.h"

#include "reference/core/error.h"
#include "reports/json_report.h"

namespace assay {
namespace {

constexpr std::size_t kMaxReportBytes = std::size_t{512} << 20;

void check_comparable(Json report, const RunContext& now) {
  if (report.at("report_version").integer("\"report_version\"", 1, INT32_MAX) > kReportVersion) {
    report.fail("this report is from a newer assay");
  }
  if (!report.find("seed") || !now.vectors.empty()) return;
  if (report.at("seed").integer("\"seed\"", 0, UINT64_MAX) != now.seed ||
      report.at("suite_version").integer("\"suite_version\"", 0, INT32_MAX) != now.suite_version) {
    report.fail("the baseline has another seed or suite version, so its ids stand for other cases");
  }
}

}  // namespace

std::unordered_map<std::string, FailureNote> read_baseline(std::filesystem::path report,
                                                           const RunContext& now) {
  if (std::filesystem::is_directory(report)) report /= "report.json";
  JsonReader reader(report);
  const std::optional<Json> json = reader.next(kMaxReportBytes);
  if (!json) throw Error(report.string() + ": is empty");
  check_comparable(*json, now);
  std::unordered_map<std::string, FailureNote> failures;
  for (const char* list : {"failures", "known_failures"}) {
    json->at(list).for_each(list, [&](Json failure) {
      const auto member = [&](const char* key) { return std::string(failure.at(key).string(key)); };
      failures.emplace(member("id"), FailureNote{member("id"), member("kind"), member("cause")});
    });
  }
  return failures;
}

}  // namespace assay
