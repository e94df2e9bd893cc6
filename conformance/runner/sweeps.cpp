// The CaseRunner's way with sweeps. A digest that matches settles one; otherwise its rows run as
// ordinary cases, so that the reference judges each lane and a failure replays like any other.
#include <algorithm>
#include <utility>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/interrupt.h"
#include "conformance/link/request.h"
#include "conformance/runner/case_runner.h"
#include "reference/core/sweep.h"

namespace assay {
namespace {

constexpr std::uint64_t kLongestRow = 65536;

Case blank_row(const Case& swept, std::uint64_t lanes) {
  Case row = swept;
  for (std::optional<Tensor>& input : row.inputs)
    input = Tensor(input->type(), {static_cast<std::int64_t>(lanes)}, input->quantization);
  return row;
}

// Whether right answers may differ in more than their NaNs, and so in their digest.
bool leaves_a_choice(const Golden& row) {
  const ExpectedTensor& output = std::get<ExpectedOutputs>(row.expected).at(0);
  return std::ranges::any_of(output.freedoms(),
                             [](const Freedom& one) { return one.kind != Freedom::Kind::any_nan; });
}

}  // namespace

// The failure of as few lanes as still show it.
Verdict CaseRunner::narrow(const Golden& swept, std::uint64_t first, Verdict failed) {
  constexpr std::uint64_t kWidestVector = 64;
  Failure& failure = failed.evidence->failure;
  failure.first_lane = first;
  if (!failure.element) return failed;
  const std::uint64_t row = failed.evidence->golden.test.inputs[0]->size();
  for (const std::uint64_t lanes : {std::uint64_t{1}, kWidestVector}) {
    const std::uint64_t start = *failure.element / lanes * lanes;
    const Case window = lanes_of_sweep(swept.test, first + start, std::min(lanes, row - start));
    Verdict verdict = std::move(examine_in_function({make_golden(window, swept.profile)})[0]);
    if (!verdict.evidence || verdict.evidence->failure.kind != failure.kind) continue;
    verdict.evidence->failure.first_lane = first + start;
    return verdict;
  }
  return failed;
}

Verdict CaseRunner::examine_rows(const Golden& swept, std::uint64_t row,
                                 std::optional<Verdict> suspicion) {
  const std::uint64_t count = swept.test.sweep->count;
  for (std::uint64_t first = 0; first < count; first += row) {
    throw_if_interrupted();
    std::vector<Golden> lanes;
    lanes.push_back(make_golden(lanes_of_sweep(swept.test, first, std::min(row, count - first)),
                                swept.profile));
    lanes[0].level = swept.level;
    const bool digest_differed =
        suspicion && suspicion->evidence->failure.kind == FailureKind::mismatch;
    if (digest_differed && leaves_a_choice(lanes[0])) suspicion.reset();
    Verdict verdict = std::move(examine_in_function(std::move(lanes))[0]);
    if (verdict.evidence) return narrow(swept, first, std::move(verdict));
    if (verdict.outcome != Outcome::passed) return verdict;
  }
  if (!suspicion) return Verdict::of(swept, Outcome::passed);
  std::string& detail = suspicion->evidence->failure.detail;
  detail += text(detail.empty() ? "" : "; ", "yet each row is right when it is sent as a case");
  return std::move(*suspicion);
}

Verdict CaseRunner::examine_sweep(const Golden& swept) {
  std::uint64_t row = std::min(kLongestRow, swept.test.sweep->count);
  const auto fits = [&] {
    return memory_needed(blank_row(swept.test, row), row) <= greeting().memory;
  };
  while (row > 1 && !fits()) row /= 2;
  auto admitted = admit(blank_row(swept.test, row), swept.profile);
  while (row > 1 && !std::holds_alternative<Admission>(admitted)) {
    row /= 2;
    admitted = admit(blank_row(swept.test, row), swept.profile);
  }
  if (const auto* exclusion = std::get_if<Exclusion>(&admitted))
    return Verdict::of(swept, Outcome::unsupported, exclusion->reason);
  if (!greeting().sweeps || !std::get<Admission>(admitted).profile.is_default())
    return examine_rows(swept, row, std::nullopt);

  const Trial trial{0,
                    std::get<Admission>(std::move(admitted)),
                    {placements_for(swept.test, greeting())[kAlignedRun]}};
  const std::array request{Request{encode_sweep(swept.test, row, trial.admission, trial.runs[0]),
                                   &sweep_timeouts_left_}};
  Verdict verdict = judge_response(swept, trial, std::move(session_.exchange(request)[0]));
  if (verdict.outcome == Outcome::passed) return verdict;
  // A whole sweep may take a slow target longer than --timeout. From then on it gets only rows.
  if (!verdict.evidence || verdict.evidence->failure.kind == FailureKind::timeout)
    return examine_rows(swept, row, std::nullopt);
  return examine_rows(swept, row, std::move(verdict));
}

}  // namespace assay
