#include "conformance/runner/case_runner.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "conformance/judge/judge.h"
#include "conformance/judge/memory_faults.h"
#include "conformance/kit/src/protocol.h"
#include "conformance/link/request.h"
#include "conformance/runner/pieces.h"
#include "reference/frame/op.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

void add_note(Verdict& verdict, const std::string& note) {
  if (std::ranges::count(verdict.notes, note) == 0) verdict.notes.push_back(note);
}

std::size_t result_lanes(const Golden& golden) {
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  return outputs ? outputs->front().tensor().size() : 0;
}

// A right kernel may take seconds over a large layer, in an emulator or on a busy machine.
double timeouts_for(const Golden& golden) {
  constexpr std::size_t kStepsInATimeout = 250'000;
  constexpr std::size_t kStepsOfAnElement = 8;
  constexpr std::size_t kMostTimeouts = 12;
  constexpr std::size_t kSumsInABlock = 16;  // a vector kernel takes as long over fewer
  if (!golden.test.op->declared || result_lanes(golden) == 0 ||
      golden.lanes() * golden.lanes() < kStepsInATimeout ||
      !golden.test.op->has_answer(golden.test))
    return 1;
  const auto layout = frame::layout_of(golden.test);
  const std::size_t sums = std::max(layout->lanes() / layout->run, kSumsInABlock);
  const std::size_t steps = sums * layout->most_terms + kStepsOfAnElement * layout->lanes();
  return static_cast<double>(std::clamp<std::size_t>(steps / kStepsInATimeout, 1, kMostTimeouts));
}

// An answer that a file gave of its own stands.
void follow_profile(Golden& golden, const Profile& declared) {
  const auto evaluate = [&](const Profile& profile) {
    return golden.test.op->evaluate(golden.test, profile, nullptr);
  };
  if (declared == golden.profile || golden.expected != evaluate(golden.profile)) return;
  golden.expected = evaluate(declared);
  golden.profile = declared;
}

std::string place_in_code(const Reply& reply) {
  return reply.pc == 0 ? "" : "at pc " + hexadecimal(reply.pc, reply.pc > UINT32_MAX ? 64 : 32);
}

Verdict excluded(const Golden& golden, const Exclusion& exclusion) {
  Verdict verdict = Verdict::of(golden, Outcome::unsupported, exclusion.reason);
  verdict.is_declared = exclusion.is_declared;
  return verdict;
}

std::vector<Failure> other_wrong_answers(const Golden& golden, const Reply& reply,
                                         const Computed& first) {
  std::vector<Failure> others;
  for (const auto& [run, computed] : reply.runs) {
    if (computed == first) continue;
    if (auto failure = find_fault(golden, computed)) others.push_back(std::move(*failure));
  }
  return others;
}

bool is_a_breakdown(const Response& response) {
  const auto* reply = std::get_if<Reply>(&response);
  if (!reply) return std::holds_alternative<Failure>(response);
  return reply->status == ASSAY_STATUS_CRASH || reply->status == ASSAY_STATUS_CHILD_CRASHED;
}

// A disputed case may have a reason to be extended as well.
bool may_be_declined(const Golden& golden) {
  const auto extends = [&](const frame::Caveat& caveat) {
    return caveat.level == Level::extended && caveat.holds(golden.test);
  };
  const frame::Op* op = golden.test.op->declared;
  return golden.level == Level::extended ||
         (golden.level == Level::disputed && op && std::ranges::any_of(op->caveats, extends));
}

// A runtime that is given a model has only one way to say no.
Verdict judge_refusal(Golden golden, const Admission& admission, const Reply& reply,
                      const Placement& run) {
  const bool declines =
      reply.status == ASSAY_STATUS_UNSUPPORTED || (admission.model && may_be_declined(golden));
  Verdict verdict =
      judge(std::move(golden), declines ? Answer(Declined{reply.message}) : Refused{reply.message});
  if (!verdict.evidence) return verdict;
  verdict.evidence->failure.backend_output = reply.console;
  mention_placement(verdict.evidence->failure, verdict.evidence->golden.test, run);
  return verdict;
}

}  // namespace

CaseRunner::CaseRunner(const ChannelFactory& open_channel, const BackendSetup& setup,
                       TimeoutBudget& budget)
    : session_(open_channel, setup.timeout, *setup.lives),
      capabilities_(session_.greeting(), setup.ops, setup.profile, setup.profile_is_chosen),
      profile_(setup.profile),
      budget_(budget) {}

Verdict CaseRunner::examine_too_large(const Golden& whole) {
  auto halves = halves_of(whole);
  if (auto failure = doubt_too_large(whole, greeting(), halves.has_value()))
    return Verdict::failed(whole, std::move(*failure));
  if (!halves) return excluded(whole, {"too large for the backend's memory", true});
  const std::size_t first_half = result_lanes(halves->first);
  std::vector<Verdict> parts =
      examine_in_function({std::move(halves->first), std::move(halves->second)});
  if (parts[0].evidence || (parts[0].outcome != Outcome::passed && !parts[1].evidence))
    return std::move(parts[0]);
  if (parts[1].evidence) parts[1].evidence->failure.first_lane += first_half;
  if (parts[1].outcome != Outcome::passed) return std::move(parts[1]);
  parts[0].lanes += parts[1].lanes;
  parts[0].cost.instructions += parts[1].cost.instructions;
  parts[0].cost.stack = std::max(parts[0].cost.stack, parts[1].cost.stack);
  for (const std::string& note : parts[1].notes) add_note(parts[0], note);
  add_note(parts[0], "ran in pieces, being too large for the backend's memory");
  return std::move(parts[0]);
}

std::optional<std::size_t> CaseRunner::bytes_on_the_link(const Golden& golden) const {
  constexpr std::size_t kFramesAndReplyFields = 70;
  const auto admitted = capabilities_.admit(golden.test, golden.profile);
  const auto* admission = std::get_if<Admission>(&admitted);
  if (!admission || golden.test.sweep || std::holds_alternative<Unspecified>(golden.expected) ||
      memory_needed(golden) > greeting().memory) {
    return std::nullopt;
  }
  std::size_t bytes = kFramesAndReplyFields +
                      encode_request(golden, *admission, runs_for(golden, *admission)).size();
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected)) {
    constexpr std::size_t kFieldsOfAnOutput = 16;
    bytes += kFieldsOfAnOutput * (golden.test.output_count() - 1);
    for (const ExpectedTensor& output : *outputs) bytes += output.tensor().bytes().size();
  }
  return bytes + bytes / 32;  // escapes
}

std::vector<Placement> CaseRunner::runs_for(const Golden& golden,
                                            const Admission& admission) const {
  std::vector<Placement> runs = placements_for(golden.test, greeting());
  if (focus_.one_run_is_enough && golden.lanes() > focus_.large) return {runs[kAlignedRun]};
  if (!focus_.uses_fences) std::erase_if(runs, std::mem_fn(&Placement::is_at_a_fence));
  if (admission.model) runs.resize(1);  // an interpreter works on copies
  if (admission.in_place)
    std::ranges::move(placements_in_place(golden, greeting()), std::back_inserter(runs));
  return runs;
}

Request CaseRunner::request_for(const Golden& golden, const Trial& trial) const {
  return {encode_request(golden, trial.admission, trial.runs), budget_.left_for(golden.level),
          timeouts_for(golden)};
}

// Each runs once, where the case's own first run will be. So a tensor of the same size has the same
// address.
std::vector<Request> CaseRunner::earlier_requests(const Golden& golden) const {
  std::vector<Request> requests;
  for (const Case& test : golden.test.earlier) {
    const auto admitted = admit(test, golden.profile);
    const auto* admission = std::get_if<Admission>(&admitted);
    if (!admission || !test.op->has_answer(test)) continue;
    const Trial trial{0, *admission, {placements_for(test, greeting())[kAlignedRun]}};
    Request request = request_for(make_golden(test, admission->profile), trial);
    if (request.payload.size() <= greeting().memory) requests.push_back(std::move(request));
  }
  return requests;
}

std::optional<Failure> CaseRunner::judge_runs(const Golden& golden, const Trial& trial,
                                              const Reply& reply) {
  for (const auto& [run, computed] : reply.runs) {
    std::optional<Failure> failure = find_fault(golden, computed);
    if (!failure) continue;
    const Placement& placement = trial.runs[std::min(run, trial.runs.size() - 1)];
    if (may_be_unwritten(golden, computed, placement)) {
      const Trial probe{trial.position, trial.admission, probe_of(placement)};
      const std::array request{request_for(golden, probe)};
      const bool fits = request[0].payload.size() <= greeting().memory;
      const std::vector<Response> response =
          session_.exchange(std::span(request).first(fits ? 1 : 0));
      const auto* probed = fits ? std::get_if<Reply>(response.data()) : nullptr;
      if (auto unwritten = probed ? find_unwritten(golden, *probed, probe.runs) : std::nullopt) {
        unwritten->observed = std::move(failure->observed);
        failure = std::move(unwritten);
      }
    }
    failure->other_runs = other_wrong_answers(golden, reply, computed);
    mention_placement(*failure, golden.test, placement);
    if (!placement.offsets.empty() || placement.anchor == ASSAY_PLACE_AT_END)
      failure->when = WrongWhen::misaligned;
    if (run == kAlignedRun && reply.runs.contains(kMisalignedRun) &&
        !find_fault(golden, reply.of_run(kMisalignedRun))) {
      failure->when = WrongWhen::aligned;
    }
    return failure;
  }
  return std::nullopt;
}

// A library may read past a buffer on most cases of a kernel. That must not hide their values,
// least of all once it is a known failure.
Failure CaseRunner::with_the_values_before(const Golden& golden, const Trial& trial,
                                           const Reply& faulted, Failure stray) {
  Reply earlier = faulted;
  std::erase_if(earlier.runs, [&](const auto& run) {
    return run.first >= faulted.last_run || run.second.outputs.empty();
  });
  std::optional<Failure> wrong = judge_runs(golden, trial, earlier);
  stray.spares_the_values = !wrong && !earlier.runs.empty();
  if (!wrong) return stray;
  wrong->besides.push_back(std::move(stray));
  return std::move(*wrong);
}

Verdict CaseRunner::judge_reply(Golden golden, const Trial& trial, const Reply& reply) {
  const Placement& last_run = trial.runs[std::min(reply.last_run, trial.runs.size() - 1)];
  std::optional<Failure> failure;
  switch (reply.status) {
    case ASSAY_STATUS_REJECTED:
    case ASSAY_STATUS_UNSUPPORTED:
      return judge_refusal(std::move(golden), trial.admission, reply, last_run);
    case ASSAY_STATUS_EXCLUDED:
      return excluded(golden, {"outside the condition " + printable(reply.message)});
    case ASSAY_STATUS_NOT_PRESERVED:
      failure = {FailureKind::convention, "did not preserve " + reply.message};
      break;
    case ASSAY_STATUS_TOO_LARGE: return examine_too_large(golden);
    case ASSAY_STATUS_MEMORY_FAULT:
      failure = describe_memory_fault(golden.test, trial.admission, *reply.fault, last_run);
      if (reply.pc != 0) failure->detail += "; " + place_in_code(reply);
      break;
    case ASSAY_STATUS_CRASH:
      failure = {FailureKind::crash, reply.message.empty() ? "reported a crash" : reply.message,
                 place_in_code(reply)};
      break;
    case ASSAY_STATUS_CHILD_CRASHED:
      failure = {FailureKind::crash, reply.message.empty() ? "its child crashed" : reply.message};
      break;
    case ASSAY_STATUS_MISUSE:
      failure = {FailureKind::protocol, "misused the kit", reply.message};
      break;
    default: failure = judge_runs(golden, trial, reply);
  }
  if (failure && reply.status != ASSAY_STATUS_OK)
    mention_placement(*failure, golden.test, last_run);
  if (failure) failure->backend_output = reply.console;
  if (reply.status == ASSAY_STATUS_MEMORY_FAULT)
    failure = with_the_values_before(golden, trial, reply, std::move(*failure));
  Verdict verdict = failure ? Verdict::failed(std::move(golden), std::move(*failure))
                            : Verdict::of(golden, Outcome::passed);
  verdict.cost = reply.cost;
  verdict.trace = reply.trace;
  if (reply.was_sent_again) add_note(verdict, "were sent again after a fault of the link");
  if (trial.admission.profile != profile_)
    add_note(verdict, text(verdict.op->name, " ", verdict.type, ": judged under the profile ",
                           trial.admission.profile.name,
                           trial.admission.is_the_cases_profile ? ", as its file says"
                                                                : ", as the backend declares"));
  return verdict;
}

// A kernel may decline only when its buffers are misaligned. The reply then lacks the values of the
// runs before that, so they are asked for again.
std::optional<Verdict> CaseRunner::failure_before_a_refusal(const Golden& golden,
                                                            const Trial& trial,
                                                            const Reply& reply) {
  const bool declines =
      reply.status == ASSAY_STATUS_UNSUPPORTED || reply.status == ASSAY_STATUS_EXCLUDED;
  if (!declines || reply.last_run == 0 || reply.last_run >= trial.runs.size()) return std::nullopt;
  Trial earlier = trial;
  earlier.runs.resize(reply.last_run);
  const std::array request{request_for(golden, earlier)};
  Verdict verdict = judge_response(golden, earlier, std::move(session_.exchange(request)[0]));
  return verdict.evidence ? std::optional(std::move(verdict)) : std::nullopt;
}

Verdict CaseRunner::judge_response(Golden golden, const Trial& trial, Response response) {
  if (const auto* reply = std::get_if<Reply>(&response)) {
    if (auto failed = failure_before_a_refusal(golden, trial, *reply)) return std::move(*failed);
    return judge_reply(std::move(golden), trial, *reply);
  }
  if (auto* incident = std::get_if<Failure>(&response)) {
    return Verdict::failed(std::move(golden), std::move(*incident));
  }
  return Verdict::of(golden, Outcome::not_run);
}

std::vector<Verdict> CaseRunner::examine_in_function(std::vector<Golden> cases) {
  std::vector<Verdict> verdicts;
  std::vector<Trial> trials;
  std::vector<Request> requests;
  for (Golden& golden : cases) {
    verdicts.push_back(Verdict::of(golden, Outcome::unspecified));
    if (has_no_right_answer(golden)) continue;
    if (golden.test.sweep) {
      verdicts.back() = examine_sweep(golden);
      continue;
    }
    auto admitted = admit(golden.test, golden.profile);
    if (const auto* exclusion = std::get_if<Exclusion>(&admitted)) {
      verdicts.back() = excluded(golden, *exclusion);
      continue;
    }
    Trial trial{verdicts.size() - 1, std::get<Admission>(std::move(admitted)), {}};
    follow_profile(golden, trial.admission.profile);
    trial.runs = runs_for(golden, trial.admission);
    Request request = request_for(golden, trial);
    if (request.payload.size() > greeting().memory) {
      verdicts.back() = examine_too_large(golden);
      continue;
    }
    trial.first_request = requests.size();
    std::ranges::move(earlier_requests(golden), std::back_inserter(requests));
    trial.own_request = requests.size();
    requests.push_back(std::move(request));
    trials.push_back(std::move(trial));
  }
  std::vector<Response> responses = session_.exchange(requests);
  if (session_.is_lost()) budget_.is_backend_lost = true;
  std::vector<const Case*> sent;
  sent.reserve(trials.size());
  for (const Trial& trial : trials) sent.push_back(&cases[trial.position].test);
  const RecentCases::Batch batch = recent_.follow_with(std::move(sent));
  // From the last, so that those before a failure are still whole.
  for (std::size_t i = trials.size(); i-- > 0;) {
    const Trial& trial = trials[i];
    // A backend that breaks on an earlier case has failed this one.
    std::size_t deciding = trial.first_request;
    while (deciding < trial.own_request && !is_a_breakdown(responses[deciding])) ++deciding;
    Verdict& verdict = verdicts[trial.position] =
        judge_response(std::move(cases[trial.position]), trial, std::move(responses[deciding]));
    if (verdict.evidence) verdict.evidence->failure.came_after = batch.before(i);
  }
  return verdicts;
}

}  // namespace assay
