// The prover beside plain Z3 on the same problems, one thread.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <map>
#include <string>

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

enum class Way { plain_z3, own, certified };

void decide_all(benchmark::State& state, const std::vector<Problem>& all, Way way) {
  const bool certify = way == Way::certified;
  Prover prover({.certify = certify});
  double unknown = 0;
  while (state.KeepRunning()) {
    for (const Problem& problem : all) {
      const Decision decision = way == Way::plain_z3 ? prover.ask_plain_z3(problem.lhs, problem.rhs)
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

// A ratio is to plain Z3 on the same problems, which comes first in its group.
class RatioTable : public benchmark::BenchmarkReporter {
 public:
  void add_group(const std::string& group, Purity purity, bool changed, std::size_t count) {
    const std::vector<Problem> all = problems(purity, changed, count);
    // On semi-affine problems, plain Z3 runs for minutes past its budget.
    const bool has_ratio = purity == Purity::pure;
    const auto add = [&](const std::string& name, Way way) {
      benchmark::RegisterBenchmark(name.c_str(), decide_all, all, way);
      if (has_ratio) rows_with_a_ratio_[name] = way;
    };
    if (has_ratio) add(group + "/plain-z3", Way::plain_z3);
    add(group + "/assay", Way::own);
    add(group + "/certified", Way::certified);
  }

  bool ReportContext(const Context& /*context*/) override {
    std::printf("%-36s %10s %9s %9s\n", "problems, prover", "a second", "unknown", "ratio");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const double rate = run.counters.at("rate");
      std::printf("%-36s %10.0f %8.1f%%", run.benchmark_name().c_str(), rate,
                  run.counters.at("unknown").value);
      if (const auto row = rows_with_a_ratio_.find(run.run_name.function_name);
          row != rows_with_a_ratio_.end()) {
        if (row->second == Way::plain_z3 && run.run_type == Run::RT_Iteration) plain_rate_ = rate;
        std::printf(" %9.1f", rate / plain_rate_);
      }
      std::puts("");
    }
  }

 private:
  std::map<std::string, Way> rows_with_a_ratio_;
  double plain_rate_ = 0;
};

}  // namespace
}  // namespace assay::affine

// NOLINTNEXTLINE(bugprone-exception-escape): an abort is all that a benchmark needs
int main(int argc, char** argv) {
  using namespace assay::affine;
  benchmark::Initialize(&argc, argv);
  RatioTable table;
  table.add_group("pure", Purity::pure, false, 300);
  table.add_group("pure-changed", Purity::pure, true, 300);
  table.add_group("semi-affine", Purity::semi_affine, false, 100);
  table.add_group("semi-affine-changed", Purity::semi_affine, true, 100);
  return benchmark::RunSpecifiedBenchmarks(&table) > 0 ? 0 : 2;
}
