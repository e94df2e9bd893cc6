#include "conformance/diagnose/regroup.h"
#include "conformance/link/workers.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "conformance/diagnose/function_causes.h"
#include "conformance/diagnose/inquiry.h"
#include "reference/registry/registry.h"

namespace assay {
namespace {

using Entry = Ledger::Entry;

constexpr int kInvestigationsShared = 100;
constexpr int kLeastInvestigationsOfAnOp = 28;

struct FailedOp {
  const OpDescriptor* op;
  const std::vector<Entry>* entries;
  std::optional<Explanation> explanation = {};
};

// Those with most failures come first, since they take longest.
std::vector<FailedOp> failed_ops(const Ledger& ledger) {
  std::vector<FailedOp> failed;
  for (const OpDescriptor* op : all_ops()) {
    if (const auto own = ledger.by_op().find(op); own != ledger.by_op().end())
      failed.push_back({op, &own->second});
  }
  std::ranges::stable_sort(failed, std::greater(),
                           [](const FailedOp& one) { return one.entries->size(); });
  return failed;
}

bool fails_at_shutdown(const FailedOp& failed) {
  return std::ranges::any_of(
      *failed.entries, [](const Entry& one) { return one.brief.kind == FailureKind::shutdown; });
}

void replace_groups(Report& report, const OpDescriptor& op, Explanation found) {
  // The failures that the ledger had no room for go where most of their group went.
  for (auto old = report.groups.begin(); old != report.groups.end();) {
    if (old->first.apart || old->first.subject.op != op.name) {
      ++old;
      continue;
    }
    std::vector<std::uint64_t> shares;
    for (const Cause& cause : found.causes) {
      shares.push_back(std::ranges::count_if(cause.members, [&](const Entry* one) {
        return !one->is_shrunk && one->key == old->first;
      }));
      old->second.cases -= shares.back();
    }
    found.groups[std::ranges::max_element(shares) - shares.begin()].second.cases +=
        old->second.cases;
    old = report.groups.erase(old);
  }
  for (auto& [key, group] : found.groups) {
    while (report.groups.contains(key)) key.needs += "'";
    if (group.cases > 0) report.groups.emplace(std::move(key), std::move(group));
  }
}

}  // namespace

void Regrouping::apply(Report& report, const Ledger& ledger) const {
  std::vector<FailedOp> failed = failed_ops(ledger);
  if (failed.empty()) return;
  const int investigations =
      std::max(kInvestigationsShared / static_cast<int>(failed.size()), kLeastInvestigationsOfAnOp);
  // Whether shutdowns are traced is one setting for all copies of the backend.
  const int workers = std::ranges::any_of(failed, fails_at_shutdown) ? 1 : jobs;
  std::atomic<bool> is_lost = false;
  for_each_number(failed.size(), workers, [&](std::size_t i) {
    if (is_lost) return;
    // Each op meets a fresh backend, so the groups do not depend on the number of jobs.
    Retester retester(setup, report.context.gate);
    Explanation found =
        are_failed_refinements(*failed[i].entries)
            ? explain_functions(retester, known, *failed[i].entries)
            : Inquiry{retester, known, is_slow, investigations}.explain(*failed[i].entries);
    if (retester.is_backend_lost()) {
      is_lost = true;
    } else {
      failed[i].explanation = std::move(found);
    }
  });
  for (FailedOp& one : failed) {
    if (one.explanation) replace_groups(report, *one.op, std::move(*one.explanation));
  }
}

}  // namespace assay
