#include "conformance/proof/replay.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/judge/judge.h"
#include "conformance/kit/src/protocol.h"
#include "conformance/link/request.h"

namespace assay {
namespace {

using Kind = ProofFinding::Kind;

std::optional<Verdict> failure_on(const BackendSetup& setup, const Golden& golden,
                                  const std::string& function) {
  TimeoutBudget budget(1, {});
  Verdict verdict = std::move(VariantRunner(setup, budget).examine({golden})[0]);
  const auto is_its_own = [&](const Failure& part) { return part.function == function; };
  if (!verdict.evidence || !lead_with(verdict.evidence->failure, is_its_own)) return std::nullopt;
  return verdict;
}

std::string parameters_in(const Prepared& prepared) {
  constexpr std::size_t kMostValues = 8;
  Words all;
  for (const auto& [name, values] : prepared) {
    const std::span shown = std::span(values).first(std::min(values.size(), kMostValues));
    if (std::ranges::count(values, 0) < std::ssize(values))
      all.push_back(fmt::format("{} = {}{}", name, fmt::join(shown, " "),
                                shown.size() < values.size() ? " ..." : ""));
  }
  return fmt::format("{}", fmt::join(all, ", "));
}

std::optional<Failure> fails_with_its_parameters(const BackendSetup& setup,
                                                 const Suspicion& suspicion) {
  const Golden& golden = suspicion.witness.golden;
  BackendLives lives;
  Session session(setup.variants[0].open_channel, setup.timeout, lives);
  std::atomic<int> timeouts = 1;
  const Request request{encode_request(golden, {suspicion.entry, suspicion.witness.prepared},
                                       placements_for(golden.test, session.greeting())),
                        &timeouts};
  Response response = std::move(session.exchange({&request, 1})[0]);
  if (auto* failure = std::get_if<Failure>(&response)) return std::move(*failure);
  const auto* reply = std::get_if<Reply>(&response);
  if (!reply || reply->status == ASSAY_STATUS_EXCLUDED) return std::nullopt;
  if (reply->status != ASSAY_STATUS_OK) return Failure{FailureKind::error, "no result"};
  for (const auto& [run, computed] : reply->runs) {
    if (std::optional<Failure> failure = find_fault(golden, computed)) return failure;
  }
  return std::nullopt;
}

}  // namespace

Replayer::Replayer(const BackendSetup& plain, std::function<BackendSetup()> trapping)
    : plain_(plain), make_trapping_(std::move(trapping)) {}

const BackendSetup& Replayer::trapping() {
  if (!trapping_) trapping_ = make_trapping_();
  return *trapping_;
}

Replayer::Replay Replayer::replay(const Suspicion& suspicion, const std::string& function) {
  Replay done{suspicion.finding};
  ProofFinding& finding = done.finding;
  const layer::Witness& witness = suspicion.witness;
  const bool needs_a_trap = finding.kind == Kind::overflow || finding.kind == Kind::shift ||
                            finding.kind == Kind::undefined;
  const BackendSetup& setup = needs_a_trap ? trapping() : plain_;
  std::optional<Failure> failure;
  if (witness.prepared) {
    failure = fails_with_its_parameters(setup, suspicion);
  } else if (std::optional<Verdict> failed = failure_on(setup, witness.golden, function)) {
    failure = failed->evidence->failure;
    if (!needs_a_trap) done.failed = std::move(failed);
  }
  if (!failure && (finding.kind == Kind::value || finding.kind == Kind::overflow ||
                   finding.kind == Kind::shift)) {
    finding = {Kind::unknown, "",
               "has a counterexample that the compiled kernel does not show, which may need a "
               "certain address",
               finding.shape};
    return done;
  }
  finding.replay = "the compiled kernel gives no sign of it";
  if (failure)
    finding.replay = needs_a_trap ? "a build with clang's checks traps"
                                  : "the compiled kernel fails: " + failure->cause;
  if (witness.prepared) {
    finding.replay +=
        text("; only prepared parameters show it, and no scales were found that give them: ",
             parameters_in(*witness.prepared), failure ? "; " + failure->detail : "");
  } else if (!done.failed) {
    done.example = {witness.golden, {FailureKind::sanitizer, finding.in_words()}};
  }
  return done;
}

}  // namespace assay
