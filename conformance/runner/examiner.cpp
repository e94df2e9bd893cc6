#include "conformance/runner/examiner.h"

#include <utility>

#include "conformance/kit/src/protocol.h"
#include "conformance/runner/judge.h"
#include "conformance/runner/memory_faults.h"
#include "conformance/runner/request.h"

namespace assay {
namespace {

Verdict too_large(const Golden& golden) {
  return Verdict::of(golden, Outcome::unsupported, "too large for the backend's memory");
}

}  // namespace

Examiner::Examiner(const BackendSetup& setup, TimeoutBudget& budget)
    : session_(setup.open_channel, setup.timeout),
      capabilities_(session_.greeting(), setup.ops),
      profile_(setup.profile),
      budget_(budget) {}

Request Examiner::request_for(const Golden& golden, const Trial& trial) const {
  return {encode_request(golden, trial.admission, trial.runs), budget_.left_for(golden.level)};
}

std::optional<Failure> Examiner::judge_runs(const Golden& golden, const Trial& trial,
                                            const Reply& reply) {
  for (const auto& [run, computed] : reply.runs) {
    std::optional<Failure> failure = find_fault(golden, computed);
    if (!failure) continue;
    const Placement& placement = trial.runs[std::min(run, trial.runs.size() - 1)];
    if (may_be_unwritten(golden, computed, placement)) {
      const Trial probe{trial.position, trial.admission, probe_of(placement)};
      const std::array request{request_for(golden, probe)};
      const std::vector<Response> response = session_.exchange(request);
      const auto* probed = std::get_if<Reply>(response.data());
      if (auto unwritten = probed ? find_unwritten(golden, *probed, probe.runs) : std::nullopt) {
        unwritten->observed = std::move(failure->observed);
        failure = std::move(unwritten);
      }
    }
    if (run == kMisalignedRun || placement.anchor == ASSAY_PLACE_AT_END)
      failure->when = WrongWhen::misaligned;
    if (run == kAlignedRun && reply.runs.contains(kMisalignedRun) &&
        !find_fault(golden, reply.of_run(kMisalignedRun))) {
      failure->when = WrongWhen::aligned;
    }
    return failure;
  }
  return std::nullopt;
}

Verdict Examiner::judge_reply(Golden golden, const Trial& trial, const Reply& reply) {
  std::optional<Failure> failure;
  switch (reply.status) {
    case ASSAY_STATUS_REJECTED: return judge(std::move(golden), Refused{reply.message});
    case ASSAY_STATUS_UNSUPPORTED: return judge(std::move(golden), Declined{reply.message});
    case ASSAY_STATUS_TOO_LARGE: return too_large(golden);
    case ASSAY_STATUS_MEMORY_FAULT:
      failure = describe_memory_fault(golden.test, *reply.fault,
                                      trial.runs[std::min(reply.last_run, trial.runs.size() - 1)]);
      break;
    case ASSAY_STATUS_CRASH:
      failure = {FailureKind::crash, "reported a crash", reply.message};
      break;
    case ASSAY_STATUS_CHILD_CRASHED: failure = {FailureKind::crash, reply.message}; break;
    case ASSAY_STATUS_MISUSE:
      failure = {FailureKind::protocol, "misused the kit", reply.message};
      break;
    default: failure = judge_runs(golden, trial, reply);
  }
  if (!failure) return Verdict::of(golden, Outcome::passed);
  return Verdict::failed(std::move(golden), std::move(*failure));
}

Verdict Examiner::judge_response(Golden golden, const Trial& trial, Response response) {
  if (const auto* reply = std::get_if<Reply>(&response))
    return judge_reply(std::move(golden), trial, *reply);
  if (auto* incident = std::get_if<Failure>(&response)) {
    return Verdict::failed(std::move(golden), std::move(*incident));
  }
  return Verdict::of(golden, Outcome::not_run);
}

std::vector<Verdict> Examiner::examine(std::vector<Golden> cases) {
  std::vector<Verdict> verdicts;
  std::vector<Trial> trials;
  std::vector<Request> requests;
  for (const Golden& golden : cases) {
    verdicts.push_back(Verdict::of(golden, Outcome::unspecified));
    if (std::holds_alternative<Unspecified>(golden.expected)) continue;
    if (golden.test.sweep) {
      verdicts.back() = examine_sweep(golden);
      continue;
    }
    auto admitted = capabilities_.admit(golden.test, profile_);
    if (const auto* exclusion = std::get_if<Exclusion>(&admitted)) {
      verdicts.back() = Verdict::of(golden, Outcome::unsupported, exclusion->reason);
      continue;
    }
    Trial trial{verdicts.size() - 1, std::get<Admission>(std::move(admitted)),
                placements_for(golden.test, greeting())};
    Request request = request_for(golden, trial);
    if (request.payload.size() > greeting().memory) {
      verdicts.back() = too_large(golden);
      continue;
    }
    trials.push_back(std::move(trial));
    requests.push_back(std::move(request));
  }
  std::vector<Response> responses = session_.exchange(requests);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const std::size_t position = trials[i].position;
    verdicts[position] =
        judge_response(std::move(cases[position]), trials[i], std::move(responses[i]));
  }
  return verdicts;
}

}  // namespace assay
