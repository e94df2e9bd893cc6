#include "reports/record/report.h"

#include <algorithm>

#include "reports/record/layers.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

void add_to_layer(const Report& report, LayerRecord& layer, const Verdict& verdict) {
  if (verdict.outcome == Outcome::unspecified || !report.context.gate.holds(verdict)) {
    ++layer.apart;
    layer.differing += verdict.evidence && verdict.level == Level::disputed ? 1 : 0;
  } else {
    layer.tally.add(verdict);
  }
  layer.withheld += verdict.is_declared ? 1 : 0;
  layer.note_unsupported(verdict.why_unsupported);
}

void add_to_its_layers(Report& report, const Verdict& verdict) {
  if (verdict.op->parts && verdict.id.find(kWholeFamily) != std::string::npos) {
    for (LayerRecord& layer : report.layers) {
      if (layer.summary.needs_the_whole_model) add_to_layer(report, layer, verdict);
    }
  }
  const std::optional<std::size_t> number = layer_in_id(verdict.id);
  // A campaign's corpus may have the cases of another model.
  if (number && *number < report.layers.size() &&
      report.layers[*number].summary.op == verdict.op->name)
    add_to_layer(report, report.layers[*number], verdict);
}

void add_to_its_functions(Report& report, const Verdict& verdict) {
  for (const auto& [name, outcome, lanes, cost] : verdict.functions) {
    if (outcome == Outcome::unsupported) continue;
    FunctionRecord& function = report.by_function[name];
    function.tally.add(outcome == Outcome::failed ? verdict.outcome : outcome);
    function.cost.add(cost, lanes);
  }
}

Conclusion conclusion_of_proofs(const Report& report) {
  const auto has = [&](Proof verdict) {
    return std::ranges::count(report.proofs, verdict, &KernelProof::verdict) > 0;
  };
  if (has(Proof::refuted)) return Conclusion::fails;
  if (!report.idle_terms().empty()) return Conclusion::nothing_checked;
  if (has(Proof::unknown)) return Conclusion::unknown;
  return report.context.untestable.empty() ? Conclusion::conforms : Conclusion::partial;
}

}  // namespace

void Tally::add(Outcome outcome) {
  passed += outcome == Outcome::passed ? 1 : 0;
  failed += outcome == Outcome::failed ? 1 : 0;
  known += outcome == Outcome::known ? 1 : 0;
  unsupported += outcome == Outcome::unsupported ? 1 : 0;
  not_run += outcome == Outcome::not_run ? 1 : 0;
}

void Tally::add(const Verdict& verdict) {
  add(verdict.outcome);
  lanes += verdict.outcome == Outcome::known ? 0 : verdict.lanes;
  bounded += verdict.outcome == Outcome::known ? 0 : verdict.bounded;
}

void Tally::add(const Tally& other) {
  passed += other.passed;
  failed += other.failed;
  known += other.known;
  unsupported += other.unsupported;
  not_run += other.not_run;
  lanes += other.lanes;
  bounded += other.bounded;
}

void LayerRecord::note_unsupported(const std::string& why) {
  if (!why.empty() && (why_unsupported.empty() || why < why_unsupported)) why_unsupported = why;
}

void LayerRecord::add(const LayerRecord& other) {
  tally.add(other.tally);
  apart += other.apart;
  withheld += other.withheld;
  differing += other.differing;
  is_in_a_wrong_chain |= other.is_in_a_wrong_chain;
  is_selected |= other.is_selected;
  note_unsupported(other.why_unsupported);
}

void KernelCost::add(Cost cost, std::size_t lanes) {
  peak_stack = std::max(peak_stack, cost.stack);
  if (cost.instructions == 0 || lanes == 0) return;
  for (Sum* sum : {&all, &long_rows}) {
    if (sum == &long_rows && lanes < kLongRow) continue;
    sum->instructions += cost.instructions;
    sum->lanes += lanes;
  }
}

void KernelCost::add(const KernelCost& other) {
  for (const auto sum : {&KernelCost::all, &KernelCost::long_rows}) {
    (this->*sum).instructions += (other.*sum).instructions;
    (this->*sum).lanes += (other.*sum).lanes;
  }
  peak_stack = std::max(peak_stack, other.peak_stack);
}

std::optional<double> KernelCost::instructions_an_element() const {
  const Sum& sum = long_rows.lanes > 0 ? long_rows : all;
  if (sum.lanes == 0) return std::nullopt;
  return static_cast<double>(sum.instructions) / static_cast<double>(sum.lanes);
}

void Report::add(const Verdict& verdict) {
  suite_hash += verdict.fingerprint;
  if (!layers.empty()) add_to_its_layers(*this, verdict);
  if (verdict.outcome == Outcome::unspecified) {
    ++unspecified;
    return;
  }
  const OpType subject{std::string(verdict.op->name), verdict.type};
  const bool gates = context.gate.holds(verdict);
  if (gates) {
    total.add(verdict);
    by_type[subject].add(verdict);
    if (verdict.cost.instructions + verdict.cost.stack > 0)
      costs[subject].add(verdict.cost, verdict.lanes);
    add_to_its_functions(*this, verdict);
    for (const std::string& note :
         verdict.outcome == Outcome::unsupported ? Words{} : verdict.notes)
      count(notes, note);
    if (verdict.outcome == Outcome::unsupported) {
      count(why_unsupported, text(subject.op, ": ", verdict.why_unsupported));
    }
  } else {
    apart[verdict.level].add(verdict);
    if (verdict.level == Level::disputed &&
        (verdict.evidence || verdict.outcome == Outcome::passed))
      count(disputed, text(subject.op, " ", subject.type));
  }
  if (verdict.outcome == Outcome::passed && verdict.traits) {
    TraitCensus& census = passing[subject];
    ++census.cases;
    for (const std::string_view phrase : *verdict.traits) ++census.having[std::string(phrase)];
  }
  if (verdict.outcome != Outcome::known) return;
  count(excuses, verdict.excuse);
  const Failure& failure = verdict.evidence->failure;
  if (!context.campaign)
    known.push_back({verdict.id, std::string(name_of(failure.kind)), full_cause(failure),
                     signature_of(*verdict.evidence)});
}

GroupKey Report::key_of(const Verdict& failed) const {
  return GroupKey::of(failed,
                      context.gate.holds(failed) ? std::nullopt : std::optional(failed.level));
}

FailureGroup& Report::group(GroupKey key) {
  if (groups.size() >= kMostKeys && !groups.contains(key))
    key = {key.apart, key.subject, key.kind, std::string(kOverflowKey), ""};
  return groups[key];
}

std::vector<const Report::Group*> Report::gating_groups() const {
  std::vector<const Group*> gating;
  for (const Group& entry : groups) {
    if (!entry.first.apart) gating.push_back(&entry);
  }
  std::ranges::stable_sort(gating, std::greater{},
                           [](const Group* entry) { return entry->second.cases; });
  return gating;
}

std::uint64_t Report::judged(const OpType& subject) const {
  const auto found = by_type.find(subject);
  return found == by_type.end() ? 0 : found->second.judged();
}

std::uint64_t Report::covered(const OpType& subject) const {
  const auto found = disputed.find(text(subject.op, " ", subject.type));
  return judged(subject) + (found == disputed.end() ? 0 : found->second);
}

std::vector<Requirement> Report::unmet() const {
  if (context.shard.count > 1) return {};
  std::vector<Requirement> missed = context.required;
  std::erase_if(missed,
                [&](const Requirement& least) { return covered(least.subject) >= least.cases; });
  return missed;
}

std::set<std::string> Report::idle_terms() const {
  return context.shard.count > 1 || context.allows_idle_terms ? std::set<std::string>() : idle;
}

bool Report::has_new_incidents() const {
  return std::ranges::any_of(incidents, [](const auto& one) { return one.second.excuse.empty(); });
}

Conclusion Report::conclusion() const {
  const auto is_wrong = [](const auto& entry) {
    return !entry.first.apart && entry.first.kind != FailureKind::unknown;
  };
  if (has_new_incidents()) return Conclusion::fails;
  if (!proofs.empty()) return conclusion_of_proofs(*this);
  if (total.judged() == 0) return Conclusion::nothing_checked;
  if (total.not_run > 0 || !unmet().empty() || !stale.empty() ||
      std::ranges::any_of(groups, is_wrong))
    return Conclusion::fails;
  if (!idle_terms().empty()) return Conclusion::nothing_checked;
  if (total.failed > 0) return Conclusion::unknown;
  if (total.passed == 0) return Conclusion::nothing_checked;
  const bool is_whole = context.untestable.empty() && std::ranges::none_of(layers, is_beyond_assay);
  return is_whole ? Conclusion::conforms : Conclusion::partial;
}

Conclusion worst_conclusion(std::span<const Report> reports) {
  for (const Conclusion bad :
       {Conclusion::fails, Conclusion::nothing_checked, Conclusion::unknown, Conclusion::partial}) {
    if (std::ranges::count(reports, bad, &Report::conclusion) > 0) return bad;
  }
  return Conclusion::conforms;
}

}  // namespace assay
