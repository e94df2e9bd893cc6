#include "vectors/suite/suite.h"

#include <utility>

#include "reference/core/spelling.h"

namespace assay {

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
          return make_golden(make_case(*series.op, series.type, *series.family, number, seed),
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
  const std::optional<PendingCase> pending =
      SuiteCases(find_suite("standard"), {.globs = {glob_for(id)}}, seed, profile).next();
  return pending ? std::optional(pending->build()) : std::nullopt;
}

}  // namespace assay
