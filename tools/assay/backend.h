// What `run` and `fuzz` share: from the backend's flags to its setup, and the last questions to it.
#pragma once

#include "conformance/compile/coverage_counter.h"
#include "conformance/diagnose/retester.h"
#include "conformance/launch/backends.h"
#include "tools/assay/report_builder.h"

namespace assay::cli {

class Backend {
 public:
  // Describes the backend in the builder's context.
  Backend(const RunOptions& options, const SelectOptions& select, ReportBuilder& builder);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  const BackendCommand& command() const { return command_; }
  const KernelBuild& kernel() const { return kernel_.value(); }
  const BackendSetup& setup() const { return setup_; }
  // Of a build that guides a campaign, if there can be one.
  std::optional<BackendSetup> tracer() const;
  void note_greeting(const Greeting& greeting, const Capabilities& capabilities);
  // Those whose op assay does not know. They count only where the selection is of every op.
  Words untestable_entries(const Capabilities& capabilities) const;

  // Records what went wrong at the backend's starts and shutdowns so far.
  void note_incidents();
  // Whether the backend died since the last call, where a proper shutdown might have told more.
  bool take_lost_shutdown();
  // Says so in the verdict, if it did.
  void note_lost_shutdown();
  // Whether a life in which it runs no case goes well.
  bool idles_cleanly();

  // Reads the coverage. Looks for stale known failures, and for the causes of the others.
  void follow_up(int jobs);

 private:
  void find_stale_entries(Retester& retester);
  void check_without_shrinking(Retester& retester);
  void name_places_in_code();

  const RunOptions& options_;
  bool takes_every_op_;
  ReportBuilder& builder_;
  std::optional<KernelBuild> kernel_;
  std::optional<CoverageCounter> counter_;
  BackendCommand command_;
  BackendSetup setup_;
};

int usable_cores();

// All of `assay run` but the printing.
Report run_backend(const RunOptions& options, const SelectOptions& select,
                   const JudgeOptions& judge);

}  // namespace assay::cli
