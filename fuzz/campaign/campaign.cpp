// Jobs make, run and shrink at the same time. Twice in each round they keep to the order of the
// rounds: to choose what to shrink, and to record.
#include "fuzz/campaign/campaign.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "fuzz/campaign/explorer.h"
#include "fuzz/campaign/guide.h"
#include "fuzz/campaign/layer_explorer.h"
#include "fuzz/campaign/triage.h"
#include "vectors/format/digest.h"

namespace assay {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostTurnsAheadAJob = 4;

struct Turn {
  std::uint64_t position;
  std::optional<Round> round;  // none for the replay of the corpus
  Branches branches = {};
  std::size_t guided = 0;
  std::vector<Verdict> others = {};
  std::vector<Suspect> suspects = {};
};

class Run {
 public:
  Run(const Campaign& campaign, const BackendSetup& setup, Report& report)
      : campaign_(campaign),
        setup_(setup),
        report_(report),
        gate_(report.context.gate),
        shard_(report.context.shard),
        record_(report.context.campaign.value()),
        triage_(report, campaign.ledger, campaign.corpus) {}

  bool run() {
    Retester first(setup_, gate_);
    campaign_.on_start(first.runner().greeting(), first.runner().capabilities());
    if (campaign_.model) {
      prepare_layers(first.runner().capabilities());
    } else {
      prepare(first.runner().capabilities());
    }
    {
      std::vector<std::jthread> others;
      for (int i = 1; i < campaign_.jobs; ++i) {
        others.emplace_back([&] {
          guard([&] {
            Retester own(setup_, gate_);
            work(own);
          });
        });
      }
      guard([&] { work(first); });
    }
    if (explorer_) record_.unreached = branches_.unreached(explorer_->ops());
    if (timeouts_ >= campaign_.most_timeouts)
      report_.context.unchecked.emplace_back("the cases after the last timeout");
    triage_.finish();
    if (error_) std::rethrow_exception(error_);
    return !is_lost_;
  }

 private:
  void prepare(const Capabilities& capabilities) {
    std::vector<const OpDescriptor*> ops = campaign_.ops;
    std::erase_if(ops, [&](const OpDescriptor* op) { return !capabilities.declares(*op); });
    std::vector<Golden> parents;
    for (const Corpus::Entry& entry : campaign_.replays) parents.push_back(entry.golden);
    explorer_.emplace(
        Explorer::Options{
            .seed = report_.context.seed,
            .ops = ops,
            .profile = setup_.profile,
            .gate = gate_,
            .is_admitted = [capabilities](const Case& test) { return capabilities.admits(test); },
            .declares = [capabilities](
                            const OpDescriptor& op,
                            const std::string& type) { return capabilities.declares(op, type); }},
        parents);
    record_.branches = Branches().unreached(explorer_->ops()).size();
  }

  // A layer that the backend does not take counts as one unsupported case, in the first shard.
  void prepare_layers(const Capabilities& capabilities) {
    std::vector<std::size_t> taken;
    for (std::size_t position = 0; position < campaign_.model->layers.size(); ++position) {
      const std::optional<Case>& test = campaign_.model->layers[position].test;
      if (!test || std::ranges::count(campaign_.ops, test->op) == 0) continue;
      const auto admitted = capabilities.admit(*test);
      const auto* exclusion = std::get_if<Exclusion>(&admitted);
      if (!exclusion) taken.push_back(position);
      if (!exclusion || shard_.index != 1) continue;
      report_.add(Verdict::of({*test, test->op->level(*test), {}}, Outcome::unsupported,
                              exclusion->reason));
    }
    layers_.emplace(*campaign_.model, std::move(taken), report_.context.seed, setup_.profile);
  }

  bool has_nothing_to_explore() const {
    return layers_ ? layers_->is_empty() : explorer_->ops().empty();
  }

  // A layer is large, and its cases are not steered, so its rounds stay short.
  Round next_round() const {
    Round next = round_.next();
    if (layers_) next.size = round_.size;
    return next;
  }

  void guard(const std::function<void()>& job) noexcept {
    try {
      job();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = std::current_exception();
      changed_.notify_all();
    }
  }

  double share_done() const {
    const double of_time = campaign_.time ? (Clock::now() - start_) / *campaign_.time : 0;
    const double of_cases =
        campaign_.cases ? static_cast<double>(round_.first) / static_cast<double>(*campaign_.cases)
                        : 0;
    return std::max(of_time, of_cases);
  }

  std::optional<Turn> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(
        lock, [&] { return error_ || taken_ < recorded_ + kMostTurnsAheadAJob * campaign_.jobs; });
    if (taken_ == 0) return Turn{taken_++, std::nullopt};
    while (!shard_.takes(round_.number)) round_ = next_round();
    const bool is_hopeless = is_lost_ || timeouts_ >= campaign_.most_timeouts || has_failed_fast();
    const std::uint64_t end = campaign_.cases.value_or(UINT64_MAX);
    // However short the time, one round runs.
    const bool is_late = taken_ > 1 && campaign_.time && Clock::now() - start_ >= *campaign_.time;
    if (round_.first >= end && !record_.is_timed && !campaign_.fails_fast) record_.cases = end;
    if (error_ || is_hopeless || is_late || round_.first >= end || has_nothing_to_explore())
      return std::nullopt;
    Round round = std::exchange(round_, next_round());
    round.size = std::min(round.size, end - round.first);
    return Turn{taken_++, round};
  }

  void examine(Retester& retester, std::optional<Retester>& tracer, Turn& turn) const {
    std::vector<Golden> cases;
    std::vector<std::string> files;
    if (turn.round)
      cases = layers_ ? layers_->cases_of(*turn.round)
                      : explorer_->cases_of(*turn.round, turn.branches);
    if (turn.round && tracer) {
      std::vector<Golden> further = guided_cases(
          cases, *tracer, gate_, Random(report_.context.seed, text("guide ", turn.round->number)));
      turn.guided = further.size();
      std::ranges::move(further, std::back_inserter(cases));
    }
    // By content, since shards need not see the same corpus.
    for (std::size_t i = 0; !turn.round && i < campaign_.replays.size(); ++i) {
      const auto& [golden, file] = campaign_.replays[i];
      if (!shard_.takes(fingerprint_of(golden.test))) continue;
      cases.push_back(golden);
      files.push_back(file);
    }
    files.resize(cases.size());
    std::vector<Verdict> verdicts = retester.examine(std::move(cases), campaign_.most_timeouts);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      gate_.narrow(verdicts[i]);
      const bool fails = verdicts[i].evidence && gate_.holds(verdicts[i]);
      const KnownFailure* entry = fails ? excuse(verdicts[i], campaign_.known) : nullptr;
      // An answer that is listed for this very case can hide nothing new.
      if (fails && (!entry || entry->answers.empty())) {
        turn.suspects.emplace_back(std::move(verdicts[i]), files[i]);
      } else {
        turn.others.push_back(std::move(verdicts[i]));
      }
    }
  }

  // A turn with no failure has nothing to wait for.
  bool choose(Turn& turn) {
    std::unique_lock lock(mutex_);
    if (!turn.suspects.empty()) {
      changed_.wait(lock, [&] { return error_ || chosen_ == turn.position; });
      if (error_) return false;
      triage_.choose(turn.suspects);
    }
    past_choosing_.insert(turn.position);
    while (past_choosing_.erase(chosen_) > 0) ++chosen_;
    changed_.notify_all();
    return true;
  }

  bool has_failed_fast() const { return campaign_.fails_fast && report_.total.failed > 0; }

  void record(Turn& turn) {
    if (has_failed_fast()) return;
    for (const Verdict& verdict : turn.others) {
      report_.add(verdict);
      if (verdict.outcome == Outcome::known) campaign_.on_failure(verdict);
    }
    for (Suspect& suspect : turn.suspects) {
      timeouts_ += suspect.look.kind == FailureKind::timeout ? 1 : 0;
      campaign_.on_failure(suspect.verdict);
      if (suspect.shrunk && suspect.shrunk->outcome != Outcome::known)
        campaign_.on_failure(*suspect.shrunk);
      triage_.record(std::move(suspect));
    }
    branches_.add(turn.branches);
    if (campaign_.tracer) record_.guided = record_.guided.value_or(0) + turn.guided;
    if (turn.round) {
      record_.cases = std::max(record_.cases, turn.round->first + turn.round->size);
    } else {
      record_.replayed = turn.others.size() + turn.suspects.size();
    }
  }

  void hand_in(Turn turn, bool is_lost) {
    const std::scoped_lock lock(mutex_);
    is_lost_ |= is_lost;
    waiting_.emplace(turn.position, std::move(turn));
    for (; auto next = waiting_.extract(recorded_); ++recorded_) record(next.mapped());
    campaign_.on_progress(share_done());
    changed_.notify_all();
  }

  void work(Retester& retester) {
    std::optional<Retester> tracer;
    if (campaign_.tracer) tracer.emplace(*campaign_.tracer, gate_);
    while (std::optional<Turn> turn = take()) {
      examine(retester, tracer, *turn);
      if (!choose(*turn)) return;
      for (Suspect& suspect : turn->suspects) {
        if (suspect.is_chosen) suspect.retest(retester, campaign_.known);
      }
      hand_in(std::move(*turn), retester.is_backend_lost());
    }
  }

  const Campaign& campaign_;
  const BackendSetup& setup_;
  Report& report_;
  Gate gate_;
  Shard shard_;
  CampaignRecord& record_;
  Triage triage_;
  std::optional<Explorer> explorer_;
  std::optional<LayerExplorer> layers_;  // in its place
  Clock::time_point start_ = Clock::now();

  std::mutex mutex_;
  std::condition_variable changed_;
  Round round_;
  std::uint64_t taken_ = 0;
  std::uint64_t chosen_ = 0;
  std::uint64_t recorded_ = 0;
  std::set<std::uint64_t> past_choosing_;
  std::map<std::uint64_t, Turn> waiting_;
  Branches branches_;
  int timeouts_ = 0;
  bool is_lost_ = false;
  std::exception_ptr error_;
};

}  // namespace

bool run_campaign(const Campaign& campaign, const BackendSetup& setup, Report& report) {
  return Run(campaign, setup, report).run();
}

}  // namespace assay
