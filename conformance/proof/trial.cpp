#include "conformance/proof/trial.h"

#include <algorithm>

#include "conformance/runner/run.h"
#include "oracle/layer/scope.h"

namespace assay {
namespace {

bool is_open(const KernelProof& proof) {
  return proof.verdict() != Proof::refuted && !proof.is_out_of_scope();
}

class CasesOf final : public CaseSource {
 public:
  CasesOf(CaseSource& all, std::set<OpType> wanted) : all_(all), wanted_(std::move(wanted)) {}

  std::optional<PendingCase> next() override {
    std::optional<PendingCase> one = all_.next();
    while (one && !wanted_.contains({std::string(one->op->name), one->type})) one = all_.next();
    return one;
  }
  double share_done() const override { return all_.share_done(); }

 private:
  CaseSource& all_;
  std::set<OpType> wanted_;
};

void refute(KernelProof& proof, const Verdict::Evidence& failed) {
  const Golden& golden = failed.golden;
  const bool has_a_shape = std::holds_alternative<ExpectedOutputs>(golden.expected);
  const std::string shape = has_a_shape ? layer::shape_in_words(golden.test) : "";
  proof.has_right_values = false;
  proof.findings.push_back(
      {ProofFinding::Kind::test, "",
       std::ranges::count(proof.shapes, shape) == 0
           ? "fails a test, at a shape that is not proved"
           : "fails a test at a shape that is proved, so look at what a proof does not say",
       shape, "the compiled kernel fails: " + failed.failure.cause});
}

}  // namespace

std::vector<Verdict> test_the_unrefuted(
    std::vector<KernelProof>& proofs, CaseSource& cases, const BackendSetup& setup, int jobs,
    const std::function<void(std::uint64_t tested)>& on_progress) {
  std::set<OpType> wanted;
  for (const KernelProof& proof : proofs) {
    if (is_open(proof)) wanted.insert(proof.subject);
  }
  if (wanted.empty()) return {};
  std::vector<Verdict> failed;
  TimeoutBudget budget(1, {});
  std::uint64_t tested = 0;
  const auto on_verdict = [&](Verdict& verdict) {
    on_progress(++tested);
    budget.gate.narrow(verdict);
    if (!verdict.evidence || !budget.gate.holds(verdict)) return;
    bool refutes = false;
    for (KernelProof& proof : proofs) {
      const auto is_its_own = [&](const Failure& part) { return part.function == proof.function; };
      if (proof.subject != OpType{std::string(verdict.op->name), verdict.type} || !is_open(proof) ||
          !lead_with(verdict.evidence->failure, is_its_own))
        continue;
      refute(proof, *verdict.evidence);
      refutes = true;
    }
    if (refutes) failed.push_back(std::move(verdict));
  };
  CasesOf own(cases, std::move(wanted));
  run_cases(own, setup, budget, jobs,
            {[](const Greeting&, const Capabilities&) {}, on_verdict,
             [&] { return std::ranges::none_of(proofs, is_open); }});
  // After a timeout the runner begins no more cases.
  if (budget.gating <= 0 || budget.is_backend_lost) {
    for (KernelProof& proof : proofs) {
      if (is_open(proof))
        proof.findings.push_back({ProofFinding::Kind::unknown, "",
                                  "was not tested to the end, since another function stopped the "
                                  "backend"});
    }
  }
  return failed;
}

}  // namespace assay
