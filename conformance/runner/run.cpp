#include "conformance/runner/run.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "conformance/link/interrupt.h"
#include "conformance/runner/variant_runner.h"

namespace assay {
namespace {

constexpr std::size_t kLeastChunk = 64;
// Bounds what a worker holds at once, but for a single case that is larger.
constexpr std::size_t kLanesInFlight = 1 << 19;
// Workers go on while one has a slow chunk, until this many wait for their turn.
constexpr std::size_t kMostChunksWaiting = 128;

// Most backends have few of the ops and types, and making the cases of the others would take most
// of the time.
std::optional<Verdict> undeclared(const PendingCase& pending, const Capabilities& capabilities) {
  if (pending.id.empty() || capabilities.declares(*pending.op, pending.type)) return std::nullopt;
  const bool has_the_op = capabilities.declares(*pending.op);
  return Verdict{.op = pending.op,
                 .type = pending.type,
                 .level = Level::core,
                 .outcome = Outcome::unsupported,
                 .why_unsupported = std::string(has_the_op ? kTypeNotDeclared : kOpNotDeclared),
                 .id = pending.id};
}

class Run {
 public:
  Run(CaseSource& source, const RunObserver& observer) : source_(source), observer_(observer) {}

  void work(const BackendSetup& setup, TimeoutBudget& budget) noexcept {
    try {
      VariantRunner variants(setup, budget);
      announce(variants.first());
      const std::size_t size = std::max(kLeastChunk, variants.first().greeting().window);
      const auto next = [&] { return take(size, variants.first().capabilities()); };
      for (Chunk chunk = next(); !chunk.cases.empty(); chunk = next()) examine(variants, chunk);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      keep_error();
    }
  }

  void rethrow_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct Chunk {
    std::size_t first;
    std::vector<PendingCase> cases;
  };

  void announce(const CaseRunner& runner) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(announced_, true))
      observer_.on_start(runner.greeting(), runner.capabilities());
  }

  Chunk take(std::size_t size, const Capabilities& capabilities) {
    throw_if_interrupted();
    const std::scoped_lock lock(mutex_);
    Chunk chunk{taken_, {}};
    if (observer_.is_satisfied && observer_.is_satisfied()) return chunk;
    for (std::size_t lanes = 0; !error_ && chunk.cases.size() < size && lanes < kLanesInFlight;) {
      std::optional<PendingCase> pending = next_case();
      if (!pending) break;
      if (pending->is_an_offer && !capabilities.declares(*pending->op)) continue;
      lanes += pending->lanes_held;
      chunk.cases.push_back(std::move(*pending));
    }
    taken_ += chunk.cases.size();
    return chunk;
  }

  // The error is kept before the lock is given up, or another worker would read on from the middle
  // of the bad line, and might be the first to report.
  std::optional<PendingCase> next_case() {
    try {
      return source_.next();
    } catch (...) {
      keep_error();
      throw;
    }
  }

  void keep_error() {
    if (!error_) error_ = std::current_exception();
    turn_changed_.notify_all();
  }

  void examine(VariantRunner& variants, Chunk& chunk) {
    std::vector<Verdict> verdicts(chunk.cases.size());
    for (std::size_t next = 0; next < chunk.cases.size();) {
      std::vector<Golden> batch;
      std::vector<std::size_t> positions;
      for (std::size_t lanes = 0; next < chunk.cases.size() && lanes < kLanesInFlight; ++next) {
        if (auto verdict = undeclared(chunk.cases[next], variants.first().capabilities())) {
          verdicts[next] = std::move(*verdict);
          continue;
        }
        batch.push_back(chunk.cases[next].build());
        positions.push_back(next);
        lanes += batch.back().lanes();
      }
      std::vector<Verdict> own = variants.examine(std::move(batch));
      for (std::size_t i = 0; i < own.size(); ++i) verdicts[positions[i]] = std::move(own[i]);
    }
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (!chunk.cases[i].id.empty()) verdicts[i].fingerprint = chunk.cases[i].fingerprint;
    }
    deliver(chunk.first, verdicts);
  }

  void deliver(std::size_t first, std::vector<Verdict>& verdicts) {
    std::unique_lock lock(mutex_);
    turn_changed_.wait(lock, [&] {
      return error_ || delivered_ == first || waiting_.size() < kMostChunksWaiting;
    });
    if (error_) return;
    waiting_.emplace(first, std::move(verdicts));
    while (auto next = waiting_.extract(delivered_)) {
      for (Verdict& verdict : next.mapped()) observer_.on_verdict(verdict);
      delivered_ += next.mapped().size();
    }
    turn_changed_.notify_all();
  }

  CaseSource& source_;
  const RunObserver& observer_;
  std::mutex mutex_;
  std::condition_variable turn_changed_;
  bool announced_ = false;
  std::size_t taken_ = 0;
  std::size_t delivered_ = 0;
  std::map<std::size_t, std::vector<Verdict>> waiting_;  // by the position of the first
  std::exception_ptr error_;
};

}  // namespace

void run_cases(CaseSource& source, const BackendSetup& setup, TimeoutBudget& budget, int jobs,
               const RunObserver& observer) {
  Run run(source, observer);
  {
    std::vector<std::jthread> others;
    for (int i = 1; i < jobs; ++i) others.emplace_back([&] { run.work(setup, budget); });
    run.work(setup, budget);
  }
  run.rethrow_error();
}

}  // namespace assay
