// Puts cases to one backend process and judges what comes back.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "conformance/link/placement.h"
#include "conformance/link/session.h"
#include "conformance/runner/capabilities.h"
#include "conformance/runner/recent_cases.h"

namespace assay {

// Timeouts on cases that do not gate must not use up the patience for those that do.
struct TimeoutBudget {
  TimeoutBudget(int timeouts, Gate levels) : gate(levels), gating(timeouts), apart(timeouts) {}
  std::atomic<int>* left_for(Level level) {
    return gate.forbids_breakdown(level) ? &gating : &apart;
  }

  Gate gate;
  std::atomic<int> gating;
  std::atomic<int> apart;
  std::atomic<bool> is_backend_lost = false;
};

// Adds to a verdict what a report wants to know besides.
using Annotation = std::function<void(Verdict&)>;

struct BackendSetup {
  struct Variant {
    ChannelFactory open_channel;
    std::string label = {};
  };

  std::vector<Variant> variants;
  Seconds timeout;
  OpCatalog ops;
  Profile profile;  // under which the cases were made
  bool profile_is_chosen = false;
  // Asked before each case runs, since a verdict keeps only a case that failed.
  Annotation (*annotation_for)(const Case& test) = nullptr;
  std::shared_ptr<BackendLives> lives = std::make_shared<BackendLives>();
  // A build that only counts what it executes. It gets each case that gates and had an answer.
  ChannelFactory open_counter = {};
};

// What a retest may leave out, because it does not bear on the failure under study.
struct Focus {
  bool uses_fences = true;
  // A case of more lanes goes only to `function` if that takes it, and may run just once.
  std::size_t large = SIZE_MAX;
  std::string function = {};
  bool one_run_is_enough = false;
};

class CaseRunner {
 public:
  CaseRunner(const ChannelFactory& open_channel, const BackendSetup& setup, TimeoutBudget& budget);

  const Greeting& greeting() const { return session_.greeting(); }
  const Capabilities& capabilities() const { return capabilities_; }

  void restart() { session_.restart(); }
  void set_focus(Focus focus) { focus_ = std::move(focus); }

  // A verdict for each case, in order.
  std::vector<Verdict> examine(std::vector<Golden> cases);

  // About what the case and its answer take. Nothing if it would not be judged.
  std::optional<std::size_t> bytes_on_the_link(const Golden& golden) const;

 private:
  struct Trial {
    std::size_t position;
    Admission admission;
    std::vector<Placement> runs;
    std::size_t first_request = 0;  // those of its earlier cases come before its own
    std::size_t own_request = 0;
  };

  std::vector<Placement> runs_for(const Golden& golden, const Admission& admission) const;
  Request request_for(const Golden& golden, const Trial& trial) const;
  std::vector<Request> earlier_requests(const Golden& golden) const;

  // All that follows is about one function of the backend.
  std::variant<Admission, Exclusion> admit(const Case& test, const Profile& of_case) const {
    return capabilities_.admit(test, of_case, function_);
  }
  std::vector<Verdict> examine_in_function(std::vector<Golden> cases);
  Verdict examine_too_large(const Golden& whole);
  Verdict judge_response(Golden golden, const Trial& trial, Response response);
  std::optional<Verdict> failure_before_a_refusal(const Golden& golden, const Trial& trial,
                                                  const Reply& reply);
  Verdict judge_reply(Golden golden, const Trial& trial, const Reply& reply);
  std::optional<Failure> judge_runs(const Golden& golden, const Trial& trial, const Reply& reply);
  Failure with_the_values_before(const Golden& golden, const Trial& trial, const Reply& faulted,
                                 Failure stray);

  Verdict examine_sweep(const Golden& swept);
  Verdict examine_rows(const Golden& swept, std::uint64_t row, std::optional<Verdict> suspicion);
  Verdict narrow(const Golden& swept, std::uint64_t first, Verdict failed);

  Session session_;
  Capabilities capabilities_;
  std::size_t function_ = 0;
  Focus focus_;
  Profile profile_;
  TimeoutBudget& budget_;
  RecentCases recent_;
  std::atomic<int> sweep_timeouts_left_ = 1;
};

}  // namespace assay
