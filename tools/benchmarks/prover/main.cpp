// The prover beside plain Z3 on the same problems, one thread.
#include <benchmark/benchmark.h>

#include <cstdio>

#include "oracle/affine/prover.h"
#include "vectors/cases/affine/maps.h"

namespace assay::affine {
namespace {

struct Problem {
  Map lhs;
  Map rhs;
};

// A random expression of depth 6 against its simplification, as it is or with one token changed.
std::vector<Problem> problems(Purity purity, bool changed, std::size_t count) {
  Random random(0, "prover benchmarks");
  std::vector<Problem> all;
  while (all.size() < count) {
    const Map map = kSpace.with({random_expr(random, 6, purity)});
    const auto flat = flatten_map(map);
    if (!std::holds_alternative<Flattening>(flat)) continue;
    Map other = simplified(std::get<Flattening>(flat));
    if (changed) other.results[0] = mutated(random, other.results[0], purity);
    if (is_usable(other.results[0], purity)) all.push_back({map, other});
  }
  return all;
}

void decide_all(benchmark::State& state, const std::vector<Problem>& all, bool certify,
                bool plain) {
  Prover prover({.certify = certify});
  double unknown = 0;
  while (state.KeepRunning()) {
    for (const Problem& problem : all) {
      const Decision decision = plain ? prover.ask_plain_z3(problem.lhs, problem.rhs)
                                      : prover.decide(problem.lhs, problem.rhs);
      const bool lacks_certificate =
          certify && decision.verdict == Proof::proved && !decision.certified;
      unknown += decision.verdict == Proof::unknown || lacks_certificate ? 1 : 0;
    }
  }
  const double decided = static_cast<double>(all.size()) * static_cast<double>(state.iterations());
  state.counters["rate"] = benchmark::Counter(decided, benchmark::Counter::kIsRate);
  state.counters["unknown"] = 100 * unknown / decided;
}

// Plain Z3 comes first in each group.
class RatioTable : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    std::printf("%-36s %10s %9s %9s\n", "problems, prover", "a second", "unknown", "ratio");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const double rate = run.counters.at("rate");
      if (run.benchmark_name().ends_with("plain-z3")) plain_rate_ = rate;
      std::printf("%-36s %10.0f %8.1f%%", run.benchmark_name().c_str(), rate,
                  run.counters.at("unknown").value);
      if (run.benchmark_name().starts_with("pure")) std::printf(" %9.1f", rate / plain_rate_);
      std::puts("");
    }
  }

 private:
  double plain_rate_ = 0;
};

void add_group(const std::string& name, const std::vector<Problem>& all) {
  // On semi-affine problems it runs for minutes past its budget.
  if (name.starts_with("pure"))
    benchmark::RegisterBenchmark((name + "/plain-z3").c_str(), decide_all, all, false, true);
  benchmark::RegisterBenchmark((name + "/assay").c_str(), decide_all, all, false, false);
  benchmark::RegisterBenchmark((name + "/certified").c_str(), decide_all, all, true, false);
}

}  // namespace
}  // namespace assay::affine

// NOLINTNEXTLINE(bugprone-exception-escape): an abort is all that a benchmark needs
int main(int argc, char** argv) {
  using namespace assay::affine;
  benchmark::Initialize(&argc, argv);
  add_group("pure", problems(Purity::pure, false, 300));
  add_group("pure-changed", problems(Purity::pure, true, 300));
  add_group("semi-affine", problems(Purity::semi_affine, false, 100));
  add_group("semi-affine-changed", problems(Purity::semi_affine, true, 100));
  RatioTable table;
  return benchmark::RunSpecifiedBenchmarks(&table) > 0 ? 0 : 2;
}
