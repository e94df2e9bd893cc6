#include "reports/store/baseline.h"

#include <algorithm>

#include "reports/record/wording.h"
#include "reports/store/stored_report.h"

namespace assay {
namespace {

void check_comparable(Json report, const RunContext& now) {
  if (const auto model = report.find("model"); model && now.model) {
    if (model->at("sha256").string("\"sha256\"") != now.model->sha256 ||
        model->at("inputs_sha256").string("\"inputs_sha256\"") != now.model->inputs_sha256) {
      report.fail(
          "the baseline has another model or other inputs, so its ids stand for other cases");
    }
  }
  if (!report.find("seed") || !now.vectors.empty()) return;
  const auto version = report.at("suite_version").integer("\"suite_version\"", 0, INT32_MAX);
  if (version != now.suite_version) {
    report.fail(text(
        "this baseline is from version ", static_cast<int>(version),
        " of the suite, whose ids stand for other cases than in version ", now.suite_version,
        ". To upgrade, run the same command once with --report DIR in place of --baseline, check "
        "its failures, and use that report as the baseline from then on"));
  }
  if (report.at("seed").integer("\"seed\"", 0, UINT64_MAX) != now.seed)
    report.fail("the baseline has another seed, so its ids stand for other cases");
}

// Its cause is then all there is to say of it.
bool is_whole_without_an_answer(const FailureNote& note) {
  using enum FailureKind;
  return note.kind != name_of(mismatch) && note.kind != name_of(accepted) &&
         note.kind != name_of(unknown);
}

}  // namespace

Baseline::Baseline(const std::filesystem::path& report, const RunContext& now, OpCatalog ops) {
  const StoredReport stored(report);
  check_comparable(stored.json(), now);
  for (const FailureNote& note : stored.notes(ops)) failures_.emplace(note.id, note);
  incidents_ = stored.incidents();
}

const FailureNote* Baseline::failure_of(const std::string& id) const {
  const auto found = failures_.find(id);
  return found == failures_.end() ? nullptr : &found->second;
}

bool Baseline::excuses(const Verdict::Evidence& evidence) const {
  const FailureNote* earlier = failure_of(evidence.golden.test.id);
  if (!earlier) return false;
  if (earlier->signature) return earlier->signature == signature_of(evidence);
  return is_whole_without_an_answer(*earlier) && earlier->kind == name_of(evidence.failure.kind) &&
         earlier->cause == full_cause(evidence.failure);
}

std::size_t Baseline::without_answers() const {
  return std::ranges::count_if(failures_, [](const auto& entry) {
    return !entry.second.signature && !is_whole_without_an_answer(entry.second);
  });
}

}  // namespace assay
