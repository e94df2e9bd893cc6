#include "vectors/suite/suite.h"

#include <utility>

#include <map>
#include <set>
#include <sstream>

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

// The numbers that smoke.txt lists, by the id of their family's first case.
const std::map<std::string, std::set<std::size_t>>& picks() {
  static const auto numbers = [] {
    std::map<std::string, std::set<std::size_t>> all;
    std::istringstream ids(
#include "smoke.inc"
    );
    for (std::string id; ids >> id;) {
      const std::size_t name = id.rfind('/') + 1;
      all[id.substr(0, name) + "0"].insert(std::stoul(id.substr(name)));
    }
    return all;
  }();
  return numbers;
}

}  // namespace

const Suite& find_suite(std::string_view name) { return find_named("suite", kSuites, name); }

SuiteCases::SuiteCases(const Suite& suite, Selection selection, std::uint64_t seed, Profile profile)
    : selection_(std::move(selection)), seed_(seed), profile_(std::move(profile)) {
  for (const OpGenerators& generators : all_generators()) {
    if (!selection_.takes(*generators.op)) continue;
    for (const Family& family : generators.families) {
      for (const Family::Share& share : family.shares)
        add_series(suite, *generators.op, family, share);
    }
  }
  for (const Series& series : series_) size_ += series.count;
}

void SuiteCases::add_series(const Suite& suite, const OpDescriptor& op, const Family& family,
                            const Family::Share& share) {
  if (!selection_.takes_type(type_in_id(share, family))) return;
  const std::size_t count = family.is_from_factors && !suite.has_factors ? 0 : share.*suite.count;
  series_.push_back({&op, &family, &share, 0, count});
  const auto picked = picks().find(case_id(op, share, family, 0));
  if (!suite.has_picks || picked == picks().end()) return;
  for (const std::size_t number : picked->second) {
    if (number >= count) series_.push_back({&op, &family, &share, number, 1});
  }
}

std::optional<PendingCase> SuiteCases::next() {
  for (; current_ < series_.size(); ++current_, number_ = 0) {
    const Series& series = series_[current_];
    while (number_ < series.count) {
      const std::size_t number = series.first + number_++;
      ++visited_;
      std::string id = case_id(*series.op, *series.share, *series.family, number);
      if (!selection_.takes(id)) continue;
      const auto build = [series, number, seed = seed_, profile = profile_] {
        return golden_of(make_case(*series.op, *series.share, *series.family, number, seed),
                         profile);
      };
      const std::uint64_t fingerprint = Random(seed_, text(kSuiteVersion, " ", id)).next();
      return PendingCase{.op = series.op,
                         .type = type_in_id(*series.share, *series.family),
                         .build = build,
                         .id = std::move(id),
                         .fingerprint = fingerprint};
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
