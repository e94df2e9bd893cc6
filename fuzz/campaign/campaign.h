#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "conformance/diagnose/known_failures.h"
#include "conformance/diagnose/ledger.h"
#include "conformance/runner/run.h"
#include "fuzz/campaign/corpus.h"
#include "reports/record/report.h"
#include "vectors/model/model_layers.h"

namespace assay {

struct Campaign {
  std::vector<const OpDescriptor*> ops;
  std::optional<std::uint64_t> cases;
  std::optional<Seconds> time;  // the rounds under way are finished
  int jobs;
  int most_timeouts;
  const std::vector<KnownFailure>& known;
  Ledger& ledger;  // gets each failure that is not known
  const Corpus* corpus;
  std::vector<Corpus::Entry> replays;
  std::function<void(const Greeting&, const Capabilities&)> on_start;
  std::function<void(double share_done)> on_progress;
  // Each that gates, known or not, and what it was shrunk to; in the order of the rounds.
  std::function<void(const Verdict&)> on_failure;
  const ModelLayers* model = nullptr;    // whose layers give the cases, in place of the generators
  bool fails_fast = false;               // it ends with the first round that has a new failure
  const BackendSetup* tracer = nullptr;  // a build of the backend that guides the campaign
};

// The report's context gives the seed, the shard and the gate. Returns false if the backend was
// lost. If it throws, the report has the rounds that were whole.
bool run_campaign(const Campaign& campaign, const BackendSetup& setup, Report& report);

}  // namespace assay
