#include "fuzz/campaign/triage.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <utility>

#include "conformance/diagnose/diagnosis.h"
#include "conformance/diagnose/failure_traits.h"
#include "reports/record/wording.h"
#include "vectors/format/digest.h"

namespace assay {
namespace {

constexpr int kMostShrunkInARound = 3;
constexpr std::size_t kMostLooks = 4096;
constexpr int kMostNamesTried = 8;

GroupKey broadly(GroupKey key) {
  key.needs.clear();
  return key;
}

// A pattern is a cause already.
GroupKey look_of(const Verdict& failed, TraitSet left_out = 0) {
  GroupKey key = GroupKey::of(failed);
  const auto& [golden, failure] = *failed.evidence;
  if (!failure.pattern.empty()) return key;
  key.needs = golden.test.op->is_elementwise && is_gross(failure) ? "a large error" : "anything";
  for (const std::string_view phrase : trait_phrases(golden.test, left_out))
    key.needs += text("; ", phrase);
  return key;
}

GroupKey cause_in(const Verdict& shrunk) {
  GroupKey key = look_of(shrunk, traits_of(*shrunk.op).incidental);
  const Tensor* got = comparable_output(*shrunk.evidence);
  if (key.pattern.empty() && shrunk.op->is_elementwise && got && got->size() > 1)
    key.needs += "; several lanes";
  return key;
}

// Arithmetic is written anew for each type, but loops and addressing are mostly shared.
GroupKey whatever_the_type(const Verdict& failed, GroupKey cause) {
  if (!failed.op->is_elementwise || !failed.evidence->failure.errors) cause.subject.type.clear();
  return cause;
}

// An id from the content lets the corpus hold each case once. The id also decides where buffers
// lie, so a few may have to be tried.
Verdict renamed(Verdict shrunk, Retester& retester) {
  const FailureKind kind = shrunk.evidence->failure.kind;
  Golden golden = shrunk.evidence->golden;
  for (int attempt = 0; attempt < kMostNamesTried && kind != FailureKind::timeout; ++attempt) {
    golden.test.id = text(attempt);
    golden.test.id = text(shrunk.op->name, "/", shrunk.type, "/shrunk/",
                          to_text(Digest{fingerprint_of(golden.test)}));
    Verdict again = std::move(retester.examine({golden}, 1)[0]);
    if (again.evidence && look_of(again) == look_of(shrunk)) return again;
  }
  return shrunk;
}

}  // namespace

Suspect::Suspect(Verdict failed, std::string corpus_file)
    : verdict(std::move(failed)), file(std::move(corpus_file)), look(look_of(verdict)) {
  if (verdict.outcome != Outcome::known) return;
  look = broadly(look);
  look.cause = "known: " + verdict.excuse;
}

void Suspect::retest(Retester& retester, const std::vector<KnownFailure>& known) {
  const auto start = std::chrono::steady_clock::now();
  // Something new must not shrink into something known, though the reverse is a find.
  shrunk = retester.shrink(*verdict.evidence, [&](Verdict& smaller) {
    excuse(smaller, known);
    return verdict.outcome == Outcome::known || smaller.outcome != Outcome::known;
  });
  if (shrunk && shrunk->outcome != Outcome::known) shrunk = renamed(std::move(*shrunk), retester);
  milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(
                     std::chrono::steady_clock::now() - start)
                     .count();
}

// The first of each kind, each replayed one, and a few a round of those whose look comes up for the
// 1st, 4th, 16th, ... time.
void Triage::choose(std::vector<Suspect>& of_a_round) {
  int room = kMostShrunkInARound;
  for (Suspect& suspect : of_a_round) {
    if (seen_.size() >= kMostLooks && !seen_.contains(suspect.look)) {
      suspect.look = broadly(suspect.look);
      if (!seen_.contains(suspect.look)) suspect.look.cause = kOverflowKey;
    }
    const bool is_new_kind = seen_.try_emplace(broadly(suspect.look), 0).second;
    std::uint64_t& times = seen_[suspect.look];
    const bool is_due = std::has_single_bit(times + 1) && std::countr_zero(times + 1) % 2 == 0;
    const bool is_slow = suspect.look.kind == FailureKind::timeout;
    suspect.is_chosen = is_new_kind || !suspect.file.empty() || (is_due && !is_slow && room-- > 0);
    if (suspect.is_chosen || !is_due) ++times;
  }
}

GroupKey Triage::cause_of(const Suspect& suspect) {
  if (suspect.is_chosen) {
    GroupKey cause = suspect.shrunk ? cause_in(*suspect.shrunk) : GroupKey::of(suspect.verdict);
    if (!suspect.shrunk) cause.needs = "flaky";
    cause =
        first_forms_.try_emplace(whatever_the_type(suspect.verdict, cause), cause).first->second;
    causes_.insert_or_assign(suspect.look, cause);
    causes_.insert_or_assign(broadly(suspect.look), cause);
  }
  return causes_.at(causes_.contains(suspect.look) ? suspect.look : broadly(suspect.look));
}

void Triage::record(Suspect suspect) {
  std::vector<std::uint64_t>& times = report_.context.campaign->shrink_milliseconds;
  if (suspect.shrunk && times.size() < kMostKeys) times.push_back(suspect.milliseconds);
  Verdict& verdict = suspect.verdict;
  const bool hid_another = suspect.shrunk && suspect.shrunk->outcome != Outcome::known;
  if (verdict.outcome == Outcome::known && hid_another) verdict.outcome = Outcome::failed;
  report_.add(verdict);
  if (verdict.outcome == Outcome::known) return;

  const GroupKey key = cause_of(suspect);
  FailureGroup& group = report_.group(key);
  diagnose(*verdict.evidence, group);
  group.add(*verdict.evidence, {});
  ledger_.add(key, *verdict.evidence, {});
  if (!suspect.is_chosen) return;
  if (!suspect.shrunk) {
    group.is_flaky = true;
    return;
  }
  Verdict::Evidence& shrunk = *suspect.shrunk->evidence;
  diagnose(shrunk, group);
  const bool is_smallest = group.offer_shrunk(shrunk);
  if (!suspect.file.empty()) {
    saved_.try_emplace(key, suspect.file, false);
  } else if (is_smallest) {
    save(key, shrunk);
  }
}

// Only a file that this campaign wrote makes way for a smaller one.
void Triage::save(const GroupKey& key, const Verdict::Evidence& evidence) {
  const auto earlier = saved_.find(key);
  if (!corpus_ || (earlier != saved_.end() && !earlier->second.is_ours)) return;
  const auto [file, is_new] = corpus_->add(evidence.golden.test, full_cause(evidence.failure));
  std::uint64_t& saved = report_.context.campaign->saved;
  saved += is_new ? 1 : 0;
  if (earlier != saved_.end() && earlier->second.file != file) {
    std::filesystem::remove(earlier->second.file);
    --saved;
  }
  saved_.insert_or_assign(key, Saved{file, is_new});
}

void Triage::finish() {
  for (auto& [key, group] : report_.groups) {
    Example& example = group.smallest;
    if (const auto found = saved_.find(key); found != saved_.end())
      example.files.vectors = found->second.file;
    if (example.is_shrunk) ledger_.add(key, *example.evidence, example.files, /*is_shrunk=*/true);
  }
}

void save_examples(Report& report, const Corpus& corpus) {
  for (auto& [key, group] : report.groups) {
    Example& example = group.smallest;
    if (key.apart || !example.is_shrunk || !example.files.vectors.empty()) continue;
    const auto [file, is_new] =
        corpus.add(example.evidence->golden.test, full_cause(example.evidence->failure));
    example.files.vectors = file;
    report.context.campaign->saved += is_new ? 1 : 0;
  }
}

}  // namespace assay
