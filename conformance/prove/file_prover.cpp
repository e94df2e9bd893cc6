#include "conformance/prove/file_prover.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "conformance/backends/mlir/passes/passes.h"
#include "reference/core/error.h"
#include "reference/ir/print.h"

namespace assay::ir {

// The passes up to and including one.
struct Stage {
  std::string last;
  std::vector<std::string> flags;
};

namespace {

using mlir_backend::Passes;
using mlir_backend::Transformed;
using Verdict = Refinement::Verdict;

// A textual pipeline is cut after each of its passes, and its brackets are closed again.
void add_stages_within(const std::string& pipeline, std::vector<Stage>& stages) {
  std::size_t start = pipeline.find('=') + 1;
  std::size_t depth = 0;
  int braces = 0;
  for (std::size_t at = start; at < pipeline.size(); ++at) {
    const char c = pipeline[at];
    braces += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
    if (braces > 0 || (c != '(' && c != ')' && c != ',')) continue;
    start = pipeline.find_first_not_of(' ', start);
    if (c != '(' && at > start)
      stages.push_back(
          {pipeline.substr(start, at - start), {pipeline.substr(0, at) + std::string(depth, ')')}});
    if (c == '(') ++depth;
    if (c == ')' && depth > 0) --depth;
    start = at + 1;
  }
}

std::vector<Stage> stages_of(const std::vector<std::string>& flags) {
  std::vector<Stage> stages;
  if (flags.size() == 1 && flags[0].starts_with("--pass-pipeline="))
    add_stages_within(flags[0], stages);
  if (!stages.empty()) return stages;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag)
    stages.push_back({flag->substr(2), {flags.begin(), flag + 1}});
  return stages;
}

// Without the body of any function but one, so that a crash on another spares it. `own` is its
// text.
Operation with_only(const Operation& op, const std::string& symbol, const std::string& own) {
  if (is_function(op) && symbol_of(op) == symbol) return op;
  Operation copy{op.name,
                 op.operands,
                 op.results,
                 op.properties,
                 op.attributes,
                 op.successors,
                 std::vector<Region>(op.regions.size())};
  if (is_function(op)) {
    if (!op.property("sym_visibility"))
      copy.properties.push_back({"sym_visibility", "\"private\""});
    return copy;
  }
  for (std::size_t i = 0; i < op.regions.size(); ++i) {
    for (const Block& block : op.regions[i]) {
      Block& kept = copy.regions[i].emplace_back(Block{block.label, block.arguments, {}});
      for (const Operation& inner : block.operations) {
        const bool is_needed =
            !is_function(inner) || symbol_of(inner) == symbol ||
            (inner.name == "func.func" && own.find("@" + symbol_of(inner)) != std::string::npos);
        if (is_needed) kept.operations.push_back(with_only(inner, symbol, own));
      }
    }
  }
  return copy;
}

Refinement of_a_mishap(const Transformed& outcome) {
  if (outcome.kind == Transformed::Kind::refused)
    return {Verdict::unknown, "the pass failed: " + outcome.text};
  return {
      Verdict::refuted,
      (outcome.kind == Transformed::Kind::invalid ? "the output is invalid: " : "") + outcome.text};
}

bool is_a_fault(Verdict verdict) {
  return verdict == Verdict::refuted || verdict == Verdict::disputed;
}

// The refiner sees only the bodies.
Refinement in_its_setting(Refinement found, const Subject& before, const Subject& after) {
  if (found.verdict == Verdict::proved && !std::ranges::includes(after.setting, before.setting))
    return {Verdict::unknown,
            "its attributes have changed, or those of its module or of a function that it calls"};
  const std::string* visibility = before.function.property("sym_visibility");
  if (found.counterexample && visibility && *visibility != "\"public\"")
    return {Verdict::unknown, "it is not public, so its callers may rule out the counterexample; " +
                                  found.counterexample->summary()};
  return found;
}

std::optional<std::string> why_refused(const Subject& subject) {
  return why_too_large(subject.function, is_uniform(subject.function));
}

}  // namespace

class FileProver::Pipeline {
 public:
  Pipeline(FileProver& prover, const std::vector<std::string>& flags)
      : prover_(prover), passes_{prover.mlir_opt_, flags}, stages_(stages_of(flags)) {}

  void prove(const MlirFile& file, const Report& report) {
    std::vector<std::string> modules;
    const auto is_worth_a_run = [](const Split& split) {
      return !std::ranges::all_of(split.subjects,
                                  [](const Subject& one) { return why_refused(one).has_value(); });
    };
    modules.reserve(file.splits.size());
    for (const Split& split : file.splits)
      modules.push_back(is_worth_a_run(split) ? split.source : "");
    const std::vector<Transformed> outcomes = passes_.run_on_each(modules);
    for (std::size_t i = 0; i < modules.size(); ++i) {
      const Split& split = file.splits[i];
      if (outcomes[i].kind == Transformed::Kind::done || split.subjects.size() == 1) {
        const Functions after = prove(split, split.subjects, modules[i], outcomes[i], report);
        report_additions(split, after, report);
      } else {
        prove_apart(split, outcomes[i], report);
      }
    }
  }

 private:
  FunctionProof judge(const Split& split, const Subject& subject, const Transformed& outcome,
                      const Functions& after) {
    if (outcome.kind != Transformed::Kind::done)
      return {subject.name, &subject.function, of_a_mishap(outcome)};
    FunctionProof proof = prover_.decide(split, subject, after);
    proof.result = nullptr;
    return proof;
  }

  static Functions subjects_of(const Transformed& outcome) {
    return outcome.kind == Transformed::Kind::done
               ? by_name(subjects_in(parse_printed(outcome.text)))
               : Functions{};
  }

  // Returns the functions of the outcome.
  Functions prove(const Split& split, std::span<const Subject> subjects, const std::string& module,
                  const Transformed& outcome, const Report& report) {
    Functions after = subjects_of(outcome);
    std::vector<std::pair<Transformed, Functions>> earlier;
    for (const Subject& subject : subjects) {
      FunctionProof proof = judge(split, subject, outcome, after);
      for (std::size_t stage = 0; is_a_fault(proof.refinement.verdict) && proof.pass.empty();
           ++stage) {
        if (stage + 1 < stages_.size()) {
          if (stage == earlier.size()) {
            Transformed so_far =
                Passes{passes_.program, stages_[stage].flags}.run_on_each({&module, 1})[0];
            earlier.emplace_back(so_far, subjects_of(so_far));
          }
          FunctionProof sooner = judge(split, subject, earlier[stage].first, earlier[stage].second);
          if (sooner.refinement.verdict != proof.refinement.verdict) continue;
          proof = std::move(sooner);
        }
        proof.pass = stages_[stage].last;
      }
      report(proof);
    }
    return after;
  }

  void prove_apart(const Split& split, const Transformed& together, const Report& report) {
    std::vector<std::string> modules;
    modules.reserve(split.subjects.size());
    for (const Subject& subject : split.subjects)
      modules.push_back(generic_text(
          with_only(split.top.at(0), symbol_of(subject.function), generic_text(subject.function))));
    const std::vector<Transformed> outcomes = passes_.run_on_each(modules);
    for (std::size_t i = 0; i < modules.size(); ++i)
      prove(split, {&split.subjects[i], 1}, modules[i], outcomes[i], report);
    if (!modules.empty() && std::ranges::count(outcomes, together.kind, &Transformed::kind) == 0)
      report({"the functions together", &split.subjects[0].function, of_a_mishap(together)});
  }

  FileProver& prover_;
  Passes passes_;
  std::vector<Stage> stages_;
};

FileProver::FileProver(std::string mlir_opt, RefinerOptions options)
    : mlir_opt_(std::move(mlir_opt)),
      refiner_({options.work, options.index_bits, std::move(options.log),
                std::bind_front(&FileProver::is_external, this)}) {}

FileProver::Functions FileProver::by_name(std::vector<Subject> subjects) {
  Functions functions;
  for (Subject& one : subjects) functions.emplace(std::string(one.name), std::move(one));
  return functions;
}

void FileProver::report_additions(const Split& before, const Functions& after,
                                  const Report& report) {
  std::set<std::string_view> names;
  for (const Subject& one : before.subjects) names.insert(one.name);
  for (const auto& [name, added] : after) {
    if (names.contains(name) || before.top.empty()) continue;
    const Operation& place = before.subjects.empty() ? before.top[0] : before.subjects[0].function;
    report({name, &place, {Verdict::unknown, "the original does not have it"}});
  }
}

// A pass may know something of any other op, such as the range of its result, or what a load finds.
bool FileProver::is_external(const Operation& op) {
  if (!op.regions.empty()) return false;
  if (op.name == "vector.print") return true;
  if (const std::string* callee = op.property("callee"); callee && op.name == "func.call")
    return std::ranges::none_of(split_->subjects,
                                [&](const Subject& one) { return one.name.ends_with(*callee); });
  const std::string dialect = op.name.substr(0, op.name.find('.'));
  // MLIR's own tests use it for ops that nobody has defined.
  if (dialect == "test") return op.properties.empty() && op.attributes.empty();
  if (!dialects_) {
    dialects_ = mlir_backend::run_program(mlir_opt_, "--show-dialects", "").output;
    std::ranges::replace_if(*dialects_, [](char c) { return c == ' ' || c == '\n'; }, ',');
  }
  return dialects_->find(",builtin,") != std::string::npos &&
         dialects_->find(text(",", dialect, ",")) == std::string::npos;
}

FunctionProof FileProver::decide(const Split& split, const Subject& subject,
                                 const Functions& after) {
  FunctionProof proof{
      subject.name, &subject.function, {Verdict::unknown, "the other side does not have it"}};
  if (auto why = why_refused(subject))
    return {subject.name, &subject.function, {Verdict::too_large, std::move(*why)}};
  const auto found = after.find(subject.name);
  if (found == after.end()) return proof;
  split_ = &split;
  const auto start = std::chrono::steady_clock::now();
  proof.refinement = in_its_setting(refiner_.decide(subject.function, found->second.function),
                                    subject, found->second);
  proof.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  proof.result = &found->second.function;
  return proof;
}

void FileProver::prove(const MlirFile& before, const MlirFile& after, const Report& report) {
  if (before.splits.size() != after.splits.size())
    throw Error(text(before.name, " has ", before.splits.size(),
                     " parts between lines of `// -----`, and ", after.name, " has ",
                     after.splits.size()));
  for (std::size_t i = 0; i < before.splits.size(); ++i) {
    if (after.splits[i].top.empty()) continue;
    const Functions results = by_name(after.splits[i].subjects);
    for (const Subject& subject : before.splits[i].subjects)
      report(decide(before.splits[i], subject, results));
    report_additions(before.splits[i], results, report);
  }
}

void FileProver::prove(const MlirFile& before, const std::vector<std::string>& flags,
                       const Report& report) {
  Pipeline(*this, flags).prove(before, report);
}

}  // namespace assay::ir
