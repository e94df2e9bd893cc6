// Runs every contest and prints its ratio. An argument forces one instruction set on our side.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>
#include <strings.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "conformance/backends/simd/benchmarks/contest.h"
#include "reference/random/random.h"

namespace assay::simd {
namespace {

double nanoseconds_for(const std::function<void()>& work, int calls) {
  work();  // to own the caches
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) {
    work();
    benchmark::ClobberMemory();
  }
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
             .count() /
         calls;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// The sides take turns every fraction of a millisecond, since the speed of a shared machine swings
// by a third from one second to the next.
void run_contest(benchmark::State& state, const Contest& contest) {
  const int calls = std::max(16, static_cast<int>(300'000 / nanoseconds_for(contest.ours, 16)));
  std::vector<double> speeds;
  std::vector<double> ratios;
  while (state.KeepRunning()) {
    const double ours = nanoseconds_for(contest.ours, calls);
    const double theirs =
        contest.peer ? nanoseconds_for(contest.peer, calls) : contest.remote_peer(calls);
    ratios.push_back(theirs / ours);
    speeds.push_back(static_cast<double>(contest.elements) / ours);
  }
  state.counters["speed"] = median(speeds);
  state.counters["ratio"] = median(ratios);
  state.counters["target"] = contest.target;
  state.SetLabel(contest.peer_name);
}

class RatioTable : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    std::printf("%-32s %12s %11s  %-8s %6s %7s\n", "contest", "elements/ns", "ns/element", "peer",
                "ratio", "target");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const double speed = run.counters.at("speed");
      const double ratio = run.counters.at("ratio");
      const double target = run.counters.at("target");
      std::printf("%-32s %12.2f %11.3f  %-8s %6.2f %7.2f%s\n", run.run_name.function_name.c_str(),
                  speed, 1 / speed, run.report_label.c_str(), ratio, target,
                  ratio < target ? "  missed" : "");
    }
  }
};

bool force_target(const char* name) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  const auto named = std::ranges::find_if(
      targets, [&](std::int64_t target) { return strcasecmp(name, hwy::TargetName(target)) == 0; });
  if (named == targets.end()) return false;
  hwy::SetSupportedTargetsForTest(*named);
  return true;
}

}  // namespace

std::shared_ptr<void> random_buffer(std::size_t bytes) {
  constexpr std::size_t kPage = 4096;
  static Random random(0, "benchmarks");
  const std::size_t size = (bytes / kPage + 2) * kPage;
  std::shared_ptr<void> buffer(std::aligned_alloc(kPage, size), std::free);
  std::ranges::generate(std::span(static_cast<std::uint64_t*>(buffer.get()), size / 8),
                        [] { return random.next(); });
  return buffer;
}

void stop_for_different_work(const std::string& name) {
  std::fprintf(stderr, "%s: the two sides do different work\n", name.c_str());
  std::exit(2);
}

}  // namespace assay::simd

int main(int argc, char** argv) try {
  using namespace assay::simd;
  benchmark::Initialize(&argc, argv);
  if (argc > 1 && !force_target(argv[1])) {
    std::fprintf(stderr, "%s is no instruction set of this processor\n", argv[1]);
    return 2;
  }
  for (const auto group : {sub_contests, slice_contests, reference_contests, sweep_contests,
                           model_contests, layer_contests}) {
    for (const Contest& contest : group())
      benchmark::RegisterBenchmark(contest.name.c_str(), run_contest, contest)->UseRealTime();
  }
  RatioTable table;
  return benchmark::RunSpecifiedBenchmarks(&table) > 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
