#include "reports/store/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "reports/store/stored_report.h"

namespace assay {
namespace {

struct Part {
  std::string path;
  Report report;
};

using Terms = std::map<std::string, std::string>;

// What two shards of one run have alike.
Terms terms_of(const Report& report) {
  const RunContext& context = report.context;
  Terms terms = context.plan;
  if (context.model) {
    terms["the model's SHA-256"] = context.model->sha256;
    terms["the SHA-256 of --input"] = context.model->inputs_sha256;
  }
  if (!report.layers.empty()) terms["the number of layers"] = text(report.layers.size());
  terms["the version of assay"] = context.version;
  terms["the backend"] = context.backend;
  terms["the backend's name"] = context.backend_name;
  terms["what the backend declares"] = fmt::format("{}", fmt::join(context.declared, "; "));
  for (const auto& [path, sha256] : context.binaries) terms["the backend's binaries"] += sha256;
  terms["the suite"] = context.vectors.empty() ? context.suite : "stored vectors";
  terms["the suite's version"] = text(context.suite_version);
  terms["the seed"] = text(context.seed);
  terms["the profile"] = context.profile;
  terms["the number of shards"] = text(context.shard.count);
  return terms;
}

bool belong_together(const Report& a, const Report& b) {
  if (a.context.shard.count == 1 || b.context.shard.count == 1)
    return terms_of(a) == terms_of(b) && a.suite_hash == b.suite_hash;
  return a.context.backend == b.context.backend &&
         a.context.campaign.has_value() == b.context.campaign.has_value();
}

void check_match(const Part& first, const Part& other) {
  Terms ours = terms_of(first.report);
  Terms theirs = terms_of(other.report);
  for (const auto& [name, value] : theirs) ours.try_emplace(name);
  for (const auto& [name, value] : ours) {
    if (theirs[name] == value) continue;
    throw Error(printable(text("mismatched shards: ", name, " is \"", value, "\" in ", first.path,
                               ", but \"", theirs[name], "\" in ", other.path)));
  }
}

void check_whole(const std::vector<Part>& sorted) {
  constexpr std::size_t kMostListed = 10;
  const RunContext& context = sorted[0].report.context;
  std::map<std::uint64_t, const Part*> seen;
  for (const Part& part : sorted) {
    check_match(sorted[0], part);
    const auto [earlier, is_new] = seen.emplace(part.report.context.shard.index, &part);
    if (is_new) continue;
    throw Error(text("repeated shard ", earlier->first, "/", context.shard.count, ": in ",
                     earlier->second->path, " and in ", part.path));
  }
  std::vector<std::string> missing;
  for (std::uint64_t index = 1; index <= context.shard.count; ++index) {
    if (!seen.contains(index)) missing.push_back(text(index, "/", context.shard.count));
  }
  if (missing.empty()) return;
  if (missing.size() > kMostListed) {
    missing[kMostListed] = text("and ", missing.size() - kMostListed, " more");
    missing.resize(kMostListed + 1);
  }
  throw Error(
      printable(fmt::format("missing shard of {}: {}", context.backend, fmt::join(missing, ", "))));
}

void add(CampaignRecord& whole, const CampaignRecord& part) {
  // Timed shards stop at different cases, which no one command repeats.
  if (whole.is_timed) whole.cases = 0;
  whole.replayed += part.replayed;
  whole.saved += part.saved;
  if (whole.guided) *whole.guided += part.guided.value_or(0);
  std::erase_if(whole.unreached, [&](const std::string& branch) {
    return std::ranges::count(part.unreached, branch) == 0;
  });
  std::ranges::copy(part.shrink_milliseconds, std::back_inserter(whole.shrink_milliseconds));
}

// Each shard has found its causes alone, and may have come upon one by another symptom or type.
GroupKey key_among(const Report& whole, const Report::Group& entry) {
  const auto& [key, group] = entry;
  if (whole.groups.contains(key)) return key;
  for (const auto& [other_key, other] : whole.groups) {
    if (other_key.apart != key.apart || other_key.subject.op != key.subject.op) continue;
    const bool match_alike = !group.matches.empty() && !other.matches.empty() &&
                             group.matches[0].hypothesis == other.matches[0].hypothesis;
    GroupKey retyped = other_key;
    retyped.subject.type = key.subject.type;
    const bool spans_types = retyped == key && group.types.size() + other.types.size() > 2;
    if (match_alike || spans_types || group.trigger.is_like(other.trigger)) return other_key;
  }
  return key;
}

void add(Report& whole, const Report& part) {
  if (whole.context.campaign) add(*whole.context.campaign, *part.context.campaign);
  whole.seconds += part.seconds;
  whole.suite_hash += part.suite_hash;
  whole.total.add(part.total);
  whole.unspecified += part.unspecified;
  for (const auto& [subject, tally] : part.by_type) whole.by_type[subject].add(tally);
  for (const auto& [subject, census] : part.passing) whole.passing[subject].add(census);
  for (const auto& [subject, cost] : part.costs) whole.costs[subject].add(cost);
  for (const auto& [name, function] : part.by_function) {
    whole.by_function[name].tally.add(function.tally);
    whole.by_function[name].cost.add(function.cost);
  }
  assay::add(whole.coverage, part.coverage);
  for (const auto& [level, tally] : part.apart) whole.apart[level].add(tally);
  for (const auto counts :
       {&Report::why_unsupported, &Report::notes, &Report::disputed, &Report::excuses}) {
    for (const auto& [name, times] : part.*counts) count(whole.*counts, name, times);
  }
  std::ranges::copy(part.known, std::back_inserter(whole.known));
  std::ranges::copy(part.fixed, std::back_inserter(whole.fixed));
  for (const std::string& entry : part.stale) {
    if (std::ranges::count(whole.stale, entry) == 0) whole.stale.push_back(entry);
  }
  std::erase_if(whole.idle, [&](const std::string& term) { return !part.idle.contains(term); });
  whole.incidents.insert(part.incidents.begin(), part.incidents.end());
  for (const std::string& fault : part.context.unchecked) {
    if (std::ranges::count(whole.context.unchecked, fault) == 0)
      whole.context.unchecked.push_back(fault);
  }
  std::vector<GroupKey> keys;
  for (const Report::Group& entry : part.groups) keys.push_back(key_among(whole, entry));
  for (std::size_t i = 0; const Report::Group& entry : part.groups)
    whole.group(keys[i++]).add(entry.second);
  for (std::size_t i = 0; i < part.layers.size(); ++i) whole.layers[i].add(part.layers[i]);
}

}  // namespace

std::vector<WholeRun> merge_reports(const std::vector<std::string>& paths) {
  std::vector<std::vector<Part>> runs;
  for (const std::string& path : paths) {
    Part part{path, StoredReport(path).read()};
    const auto run = std::ranges::find_if(runs, [&](const std::vector<Part>& parts) {
      return belong_together(parts[0].report, part.report);
    });
    (run == runs.end() ? runs.emplace_back() : *run).push_back(std::move(part));
  }
  std::vector<WholeRun> merged;
  for (std::vector<Part>& parts : runs) {
    std::ranges::stable_sort(parts, {},
                             [](const Part& part) { return part.report.context.shard.index; });
    check_whole(parts);
    WholeRun& whole = merged.emplace_back(WholeRun{std::move(parts[0].report), {parts[0].path}});
    whole.report.context.shard = {};
    for (const Part& part : std::span(parts).subspan(1)) {
      add(whole.report, part.report);
      whole.parts.push_back(part.path);
    }
  }
  return merged;
}

}  // namespace assay
