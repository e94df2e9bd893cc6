// The CaseRunner's way with a backend that names its functions. Each that takes a case gets it, and
// their verdicts make one.
#include <algorithm>
#include <functional>
#include <utility>

#include "conformance/runner/case_runner.h"

namespace assay {
namespace {

int gravity_of(Outcome outcome) {
  using enum Outcome;
  constexpr std::array kRising{unspecified, unsupported, passed, not_run, failed};
  return static_cast<int>(std::ranges::find(kRising, outcome) - kRising.begin());
}

void name_function(Verdict& verdict, const std::string& function) {
  if (function.empty() || verdict.outcome == Outcome::unspecified) return;
  verdict.functions = {{function, verdict.outcome, verdict.lanes, std::exchange(verdict.cost, {})}};
  if (!verdict.evidence) return;
  verdict.evidence->failure.function = function;
  for (Failure& other : verdict.evidence->failure.besides) other.function = function;
}

// The first failure that spoils values leads, since a backend lists its special kernels before
// their wrapper. Of the reasons for taking no case, the last is the most general.
void join(Verdict& whole, Verdict more) {
  more.functions.insert(more.functions.begin(), whole.functions.begin(), whole.functions.end());
  more.trace.insert(more.trace.begin(), whole.trace.begin(), whole.trace.end());
  if (whole.evidence && more.evidence) {
    for (Failure& part : parts_of(std::move(more.evidence->failure)))
      whole.evidence->failure.besides.push_back(std::move(part));
    lead_with(whole.evidence->failure, [](const Failure& part) { return !part.spares_the_values; });
  }
  if (whole.evidence || gravity_of(whole.outcome) > gravity_of(more.outcome)) {
    whole.functions = std::move(more.functions);
    whole.trace = std::move(more.trace);
  } else {
    whole = std::move(more);
  }
}

}  // namespace

std::vector<Verdict> CaseRunner::examine(std::vector<Golden> cases) {
  const Words& functions = capabilities_.functions();
  if (functions.size() <= 1 && (functions.empty() || functions[0].empty()))
    return examine_in_function(std::move(cases));
  std::vector<Verdict> verdicts;
  std::vector<std::vector<std::size_t>> shares(functions.size());
  for (const Golden& golden : cases) {
    std::vector<std::size_t> takers = capabilities_.functions_for(golden.test);
    if (takers.empty()) takers = {0};  // which says why not
    const auto is_in_focus = [&](std::size_t one) { return functions[one] == focus_.function; };
    if (golden.lanes() > focus_.large && std::ranges::any_of(takers, is_in_focus))
      std::erase_if(takers, std::not_fn(is_in_focus));
    for (const std::size_t taker : takers) shares[taker].push_back(verdicts.size());
    verdicts.push_back(Verdict::of(golden, Outcome::unspecified));
  }
  for (function_ = 0; function_ < functions.size(); ++function_) {
    std::vector<Golden> share;
    for (const std::size_t position : shares[function_]) share.push_back(cases[position]);
    if (share.empty()) continue;
    std::vector<Verdict> own = examine_in_function(std::move(share));
    for (std::size_t i = 0; i < own.size(); ++i) {
      name_function(own[i], functions[function_]);
      join(verdicts[shares[function_][i]], std::move(own[i]));
    }
  }
  function_ = 0;
  return verdicts;
}

}  // namespace assay
