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
};

class CaseRunner {
 public:
  CaseRunner(const ChannelFactory& open_channel, const BackendSetup& setup, TimeoutBudget& budget);

  const Greeting& greeting() const { return session_.greeting(); }
  const Capabilities& capabilities() const { return capabilities_; }

  void restart() { session_.restart(); }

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

  Verdict examine_too_large(const Golden& whole);
  Verdict judge_response(Golden golden, const Trial& trial, Response response);
  Verdict judge_reply(Golden golden, const Trial& trial, const Reply& reply);
  std::optional<Failure> judge_runs(const Golden& golden, const Trial& trial, const Reply& reply);

  Verdict examine_sweep(const Golden& swept);
  Verdict examine_rows(const Golden& swept, std::uint64_t row, std::optional<Verdict> suspicion);
  Verdict narrow(const Golden& swept, std::uint64_t first, Verdict failed);

  Session session_;
  Capabilities capabilities_;
  Profile profile_;
  TimeoutBudget& budget_;
  RecentCases recent_;
  std::atomic<int> sweep_timeouts_left_ = 1;
};

}  // namespace assay
