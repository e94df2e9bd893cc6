#include "vectors/suite/suite.h"

#include <utility>

#include "reference/core/spelling.h"
#include "vectors/format/digest.h"
#include "vectors/suite/digests.h"

namespace assay {

namespace {

Golden golden_of(Case test, const Profile& profile) {
  Golden golden = make_golden(std::move(test), profile);
  if (!golden.test.sweep) return golden;
  const std::optional<Digest> known = checked_in_digest(golden.test.id);
  golden.expected = known ? *known : reference_digest(golden.test);
  return golden;
}

}  // namespace

const Suite& find_suite(std::string_view name) { return find_named("suite", kSuites, name); }

SuiteCases::SuiteCases(const Suite& suite, Selection selection, std::uint64_t seed,
                       const Profile& profile)
    : selection_(std::move(selection)), seed_(seed), profile_(profile) {
  for (const OpGenerators& generators : all_generators()) {
    if (!selection_.takes(*generators.op)) continue;
    for (const Family& family : generators.families) {
      for (const Family::Share& share : family.shares) {
        series_.push_back({generators.op, &family, share.type, share.*suite.count});
        size_ += series_.back().count;
      }
    }
  }
}

std::optional<PendingCase> SuiteCases::next() {
  for (; current_ < series_.size(); ++current_, number_ = 0) {
    const Series& series = series_[current_];
    while (number_ < series.count) {
      const std::size_t number = number_++;
      ++visited_;
      if (selection_.globs.empty() ||
          selection_.takes(case_id(*series.op, series.type, *series.family, number))) {
        return PendingCase{[series, number, seed = seed_, profile = profile_] {
          return golden_of(make_case(*series.op, series.type, *series.family, number, seed),
                           profile);
        }};
      }
    }
  }
  return std::nullopt;
}

double SuiteCases::share_done() const {
  return size_ == 0 ? 1 : static_cast<double>(visited_) / static_cast<double>(size_);
}

std::optional<Golden> suite_case(const std::string& id, std::uint64_t seed,
                                 const Profile& profile) {
  for (const char* name : {"standard", "exhaustive"}) {
    SuiteCases cases(find_suite(name), {.globs = {glob_for(id)}}, seed, profile);
    if (const std::optional<PendingCase> pending = cases.next()) return pending->build();
  }
  return std::nullopt;
}

}  // namespace assay
