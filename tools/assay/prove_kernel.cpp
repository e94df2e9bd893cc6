// assay prove --kernel
#include <algorithm>
#include <mutex>
#include <numeric>

#include "conformance/launch/process.h"
#include "conformance/link/interrupt.h"
#include "conformance/link/workers.h"
#include "conformance/proof/kernel_ir.h"
#include "conformance/proof/reach.h"
#include "conformance/proof/replay.h"
#include "conformance/proof/shape_choice.h"
#include "conformance/proof/trial.h"
#include "reference/core/concatenate.h"
#include "reports/record/wording.h"
#include "tools/assay/backend.h"
#include "tools/assay/proofs.h"

namespace assay::cli {
namespace {

constexpr unsigned kUsualWork = 40'000'000;

// For threads that share the work on some subjects.
class ShapeProgress {
 public:
  explicit ShapeProgress(const std::vector<ProofSubject>& subjects) {
    for (const ProofSubject& subject : subjects) whole_ += work_of(subject.shapes);
  }

  void add(std::uint64_t work, std::size_t shapes) {
    const std::scoped_lock lock(mutex_);
    bar_.update(static_cast<double>(done_ += work) / static_cast<double>(whole_),
                shapes_ += shapes);
  }

 private:
  std::mutex mutex_;
  Progress bar_;
  std::uint64_t whole_ = 1;
  std::uint64_t done_ = 0;
  std::uint64_t shapes_ = 0;
};

void keep_chosen_shapes(std::vector<ProofSubject>& subjects, const Backend& backend, int jobs) {
  if (std::ranges::none_of(subjects, needs_a_choice, &ProofSubject::shapes)) return;
  const Words scout = backend.kernel().scout().launches[0].arguments;
  const ChannelFactory open = std::bind_front(start_process, scout, false);
  ShapeProgress progress(subjects);
  for_each_number(subjects.size(), jobs, [&](std::size_t i) {
    std::vector<ShapeToProve>& shapes = subjects[i].shapes;
    if (!needs_a_choice(shapes)) return;
    const std::vector<Route> routes = routes_of(shapes, open, backend.setup().timeout);
    progress.add(work_of(shapes), shapes.size());
    shapes = choose_shapes(shapes, routes);
  });
}

std::vector<SubjectResult> prove_all(ProofSetting setting,
                                     const std::vector<ProofSubject>& subjects, int jobs) {
  ShapeProgress progress(subjects);
  setting.on_progress = [&](std::uint64_t work) { progress.add(work, 1); };
  std::vector<std::size_t> order(subjects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return work_of(subjects[i].shapes); });
  std::vector<SubjectResult> results(subjects.size());
  for_each_number(order.size(), jobs, [&](std::size_t i) {
    results[order[i]] = prove_subject(setting, subjects[order[i]]);
  });
  return results;
}

KernelProof replayed(const ProofSubject& subject, SubjectResult result, Replayer& replayer,
                     ReportBuilder& builder) {
  KernelProof proof{{std::string(subject.op->name), subject.type},
                    subject.function,
                    std::move(result.shapes),
                    result.has_right_values};
  if (!subject.why_out_of_scope.empty())
    proof.findings.push_back({ProofFinding::Kind::out_of_scope, "", subject.why_out_of_scope});
  for (Suspicion& suspicion : result.suspicions) {
    suspicion.witness.golden.test.id =
        text(subject.op->name, "/", subject.type, "/proof-", builder.report().proofs.size(), "/",
             proof.findings.size());
    Replayer::Replay replay = replayer.replay(suspicion, subject.function);
    if (replay.failed) builder.record(*replay.failed, 1);
    if (replay.example) replay.finding.vectors = builder.store_example(*replay.example).vectors;
    if (replay.example && replay.finding.vectors.empty())
      replay.finding.replay += "; --report DIR keeps the case";
    proof.findings.push_back(std::move(replay.finding));
  }
  std::ranges::move(result.unknowns, std::back_inserter(proof.findings));
  return proof;
}

void test_after_the_proofs(const SelectOptions& select, const Backend& backend,
                           ReportBuilder& builder, int jobs) {
  const SelectedCases cases = select_cases_again(select);
  Progress progress;
  const auto show = [&](std::uint64_t tested) {
    progress.update(cases.source->share_done(), tested);
  };
  for (Verdict& failed :
       test_the_unrefuted(builder.report().proofs, *cases.source, backend.setup(), jobs, show))
    builder.record(failed, 1);
}

// Every layer of a model was asked for, but one function that takes it is enough.
Words what_was_declined(const std::vector<ProofSubject>& subjects,
                        const std::vector<SubjectResult>& results, bool is_a_model) {
  std::set<std::string> declined;
  std::set<std::string> proved;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const std::string op(subjects[i].op->name);
    if (results[i].declines_some_values) declined.insert("the values that it declines in " + op);
    for (const std::string& shape : is_a_model ? results[i].declined : Words())
      declined.insert(text(op, " at ", shape));
    for (const std::string& shape : results[i].shapes) proved.insert(text(op, " at ", shape));
  }
  Words left;
  std::ranges::set_difference(declined, proved, std::back_inserter(left));
  return left;
}

}  // namespace

int prove_kernel(const ProofOptions& options, const RunOptions& given, const SelectOptions& select,
                 const JudgeOptions& judge) {
  RunOptions run = given;
  run.kernel = for_a_proof(given.kernel);
  SelectedCases cases = select_cases(select);
  ReportBuilder builder(cases.provenance, select, judge, nullptr);
  RunContext& context = builder.context();
  Report& report = builder.report();
  Backend backend(run, select, builder);
  const machine::Program program(read_kernel(backend.kernel()));
  builder.start_clock();
  Greeting greeting;
  ProofPlan plan;
  {
    TimeoutBudget unused(1, {});
    const VariantRunner variants(backend.setup(), unused);
    greeting = variants.first().greeting();
    backend.note_greeting(greeting, variants.first().capabilities());
    plan = plan_proofs(*cases.source, variants.first().capabilities(), cases.model != nullptr,
                       cases.selection);
  }
  report.idle = plan.idle;
  report.by_function.clear();
  context.proof_reading = compiler_version(run.kernel);
  if (cases.model) context.model = cases.model->summary;

  QueryFiles queries(options.smt);
  exact::Decider decider(options.budget.value_or(kUsualWork), queries.log());
  const int jobs = run.jobs.value_or(usable_cores());
  if (!cases.model) keep_chosen_shapes(plan.subjects, backend, jobs);
  std::vector<SubjectResult> results =
      prove_all({program, greeting, decider, {}}, plan.subjects, options.smt.empty() ? jobs : 1);
  queries.commit();
  context.unchecked =
      concatenate(plan.left_out, what_was_declined(plan.subjects, results, cases.model != nullptr));

  RunOptions with_checks = run;
  with_checks.kernel = with_traps(run.kernel);
  ReportBuilder unreported(cases.provenance, select, {}, nullptr);
  std::optional<Backend> trapping;
  Replayer replayer(backend.setup(),
                    [&] { return trapping.emplace(with_checks, select, unreported).setup(); });
  std::vector<bool> reached(program.module.places.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    for (std::size_t place = 0; place < reached.size(); ++place)
      reached[place] = reached[place] || results[i].reached[place];
    const ProofSubject& subject = plan.subjects[i];
    KernelProof proof = replayed(subject, std::move(results[i]), replayer, builder);
    if (!proof.shapes.empty() || !proof.findings.empty()) {
      report.proofs.push_back(std::move(proof));
    } else if (!cases.model) {
      context.unchecked.push_back(proof.title() + ", which took no shape");
    }
  }
  test_after_the_proofs(select, backend, builder, jobs);
  backend.follow_up(jobs);
  throw_if_interrupted();
  report.coverage = lines_reached(program.module, reached);
  return announce(builder.finish());
}

}  // namespace assay::cli
