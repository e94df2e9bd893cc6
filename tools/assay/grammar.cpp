// No other file includes CLI11, which is slow to compile.
#include "tools/assay/grammar.h"

#include <CLI/CLI.hpp>
#include <cstdio>

#include "reference/core/error.h"
#include "tools/assay/commands.h"

namespace assay::cli {
namespace {

struct Arguments {
  SelectOptions select;
  JudgeOptions judge;
  RunOptions run;
  ExplainOptions explain;
  ProofOptions proof;
  std::string map;
  std::string what;
  GenOptions gen;
  InitOptions init;
  std::string results;
  FuzzOptions fuzz;
  ScoreOptions score;
  std::vector<std::string> reports;
  std::vector<std::string> backends;
  std::string out;
  int status = 0;
};

CLI::Validator one_of(const std::vector<std::string>& words) {
  return CLI::IsMember(words, CLI::ignore_case);
}

// An empty path, such as an unset shell variable, must not pass for a flag that was left out.
CLI::Validator not_empty() {
  return {[](const std::string& value) { return value.empty() ? "is empty" : ""; }, ""};
}

CLI::App* add_command(CLI::App& app, const char* name, const char* summary,
                      const std::string& example) {
  return app.add_subcommand(name, summary)->footer("Example:\n  assay " + example);
}

CLI::Option* add_text(CLI::App* command, const char* flag, const char* kind, std::string& value,
                      const char* help) {
  return command->add_option(flag, value, help)->type_name(kind)->check(not_empty());
}

void add_profile(CLI::App* command, SelectOptions& select) {
  add_text(
      command, "--profile", "P", select.profile,
      "How the reference computes; join several with + (default: a stored case's own, or tflite)");
}

CLI::Option* add_seed(CLI::App* command, SelectOptions& select) {
  return command
      ->add_option("--seed", select.seed,
                   "Another seed gives different cases with the same ids (default: 0)")
      ->type_name("N");
}

void add_ops(CLI::App* command, SelectOptions& select) {
  command->add_option("--op", select.ops, "Only this op; may be repeated")->type_name("OP");
}

void add_types_and_filters(CLI::App* command, SelectOptions& select) {
  command->add_option("--type", select.types, "Only this type, as ids spell it; may be repeated")
      ->type_name("TYPE");
  command
      ->add_option("--filter", select.filters,
                   "Only ids that match; * also matches /; may be repeated")
      ->type_name("GLOB");
}

CLI::Option* add_vectors(CLI::App* command, SelectOptions& select) {
  auto* vectors =
      add_text(command, "--vectors", "PATH", select.vectors, "A file or folder of cases");
  add_ops(command, select);
  add_types_and_filters(command, select);
  add_profile(command, select);
  return vectors;
}

CLI::Option* add_model(CLI::App* command, SelectOptions& select) {
  auto* model = add_text(command, "--model", "FILE", select.model,
                         "Make cases from each layer of a .tflite or .circle model");
  command
      ->add_option("--input", select.inputs,
                   "A .npy file for each input of the model, in order, or one .npz file with "
                   "their names; repeat for more passes (default: seeded inputs)")
      ->type_name("FILE")
      ->check(not_empty())
      ->needs(model);
  return model;
}

void add_selection(CLI::App* command, SelectOptions& select) {
  auto* suite = add_text(command, "--suite", "S", select.suite,
                         "tiny, smoke, standard (default) or exhaustive");
  auto* model = add_model(command, select)->excludes(suite);
  add_vectors(command, select)->excludes(suite, model)->excludes(add_seed(command, select));
}

void add_own_answers(CLI::App* command, SelectOptions& select, const char* source) {
  command
      ->add_flag("--own-answers", select.own_answers,
                 "Go by the answers stored in the cases, even where the reference disputes them")
      ->needs(source);
}

void add_gate(CLI::App* command, JudgeOptions& judge) {
  command->add_option("--gate", judge.gate, "Also fail on cases of these levels")
      ->type_name("LEVEL")
      ->delimiter(',')
      ->transform(one_of(gate_levels()));
}

void add_report(CLI::App* command, JudgeOptions& judge) {
  add_text(command, "--report", "DIR", judge.report,
           "Write report.json, JUnit, Markdown, HTML and a replayable file for each failure");
}

void add_judging(CLI::App* command, JudgeOptions& judge) {
  add_gate(command, judge);
  add_text(command, "--known", "FILE", judge.known,
           "Failures that are expected, such as the known.jsonl of a report");
  add_text(command, "--require", "FILE", judge.require,
           "The least number of cases to judge for each op and type");
  add_report(command, judge);
}

void add_baseline(CLI::App* command, JudgeOptions& judge) {
  add_text(command, "--baseline", "REPORT", judge.baseline,
           "Do not fail on a case that had the same wrong answer in this report");
}

CLI::Option* add_kernel(CLI::App* command, KernelOptions& kernel, const char* help) {
  auto* files =
      command->add_option("--kernel", kernel.files, help)->type_name("FILE")->check(not_empty());
  for (CLI::Option* option :
       {add_text(command, "--adapter", "NAME", kernel.adapter,
                 "The files are a library that `assay list adapters` names"),
        add_text(command, "--target", "T", kernel.target,
                 "host (default), cortex-m0, cortex-m4, cortex-m55 or rv32"),
        command
            ->add_option("--cflags", kernel.cflags,
                         "For the compiler, as in --cflags='-Iinclude -O3'; may be repeated")
            ->type_name("FLAGS")
            ->allow_extra_args(false),
        add_text(command, "--cc", "PROGRAM", kernel.compiler,
                 "A gcc or a clang (default: cc, or the board's gcc)"),
        command
            ->add_option("--stack", kernel.stack_size,
                         "The size of a board's stack (default: 8192, or 2048 on cortex-m0)")
            ->type_name("BYTES")
            ->check(CLI::Range(1024, 1 << 20).description(""))})
    option->needs(files);
  return files;
}

CLI::Option* add_kernel_to_run(CLI::App* command, KernelOptions& kernel) {
  auto* files = add_kernel(command, kernel,
                           "Compile and check these sources and libraries, in place of --backend");
  command->add_flag("--sanitize", kernel.sanitizes, "Build with ASan and UBSan")->needs(files);
  command
      ->add_flag("--coverage", kernel.counts_coverage,
                 "Say which lines and branches of the sources no case reached")
      ->needs(files);
  return files;
}

CLI::Option* add_mlir(CLI::App* command, std::string& tree, std::vector<std::string>& passes,
                      const char* about_passes) {
  add_text(command, "--mlir-build", "DIR", tree, "Take MLIR from this build or install folder");
  return command->add_option("--pass", passes, about_passes)->type_name("PASS");
}

void add_jobs(CLI::App* command, RunOptions& run, const char* about) {
  command->add_option("--jobs", run.jobs, about)->check(CLI::Range(1, RunOptions::kMostJobs));
}

void add_timeout(CLI::App* command, RunOptions& run) {
  command
      ->add_option("--timeout", run.timeout,
                   "Seconds that a backend may stay silent, and longer on large cases (default: 5)")
      ->check(CLI::Range(0.001, 86400.0));
}

void add_backend(CLI::App* command, Arguments& a, const char* about_jobs) {
  auto* backend = add_text(command, "--backend", "B", a.run.backend, "See `assay list backends`");
  add_kernel_to_run(command, a.run.kernel)->excludes(backend);
  add_text(command, "--shard", "I/N", a.judge.shard,
           "Only part I of N, for `assay report` to merge");
  add_jobs(command, a.run, about_jobs);
  add_timeout(command, a.run);
  command->add_option("--max-timeouts", a.run.max_timeouts, "Give up after this many (default: 10)")
      ->check(CLI::Range(1, 1000000));
  add_mlir(command, a.run.mlir_build, a.run.passes,
           "For mlir:opt: mlir-opt's flag for each pass, without its dashes");
  command->add_option("--baud", a.run.baud, "Of a serial line (default: 115200)")->type_name("N");
  add_text(command, "--reset-command", "CMD", a.run.reset_command,
           "A shell command that revives a hung board");
  command->add_flag("--show-stderr", a.run.show_stderr, "Pass on what the backend logs");
}

void add_run(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "run", "Check a backend against the reference",
                              "run --kernel my_kernel.c --target cortex-m4 --report report");
  add_backend(command, a, "Copies of the backend to run (default: one a core; 1 for exec:)");
  add_selection(command, a.select);
  add_own_answers(command, a.select, "--vectors");
  add_judging(command, a.judge);
  add_baseline(command, a.judge);
  add_text(command, "--budget", "BYTES", a.run.budget,
           "Run the cases that catch the most bugs within this many bytes, such as 1M");
  command->add_flag("--no-shrink", a.run.no_shrink,
                    "Show each group's smallest case as it is, and confirm no trigger");
  command->add_flag("--fail-fast", a.run.fail_fast, "Stop at the first failure that is not known");
  auto* list =
      command
          ->add_flag("--list", a.run.only_list, "Only print each op and type that would be judged")
          ->excludes("--shard", "--budget");
  add_text(command, "--only", "'OP TYPE'", a.run.only,
           "One line of --list, in place of --op and --type")
      ->excludes(list);
  command->callback([&a] { a.status = run(a.run, a.select, a.judge); });
}

void add_fuzz(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "fuzz", "Search for failures, and shrink each to its cause",
                              "fuzz --backend exec:./my_kernel --time 5m --corpus corpus");
  add_backend(command, a, "Copies of the backend to run (default: one a core)");
  add_text(command, "--time", "T", a.fuzz.time,
           "Such as 30s, 10m or 2h (default: 60s, without --cases)");
  command->add_option("--cases", a.fuzz.cases, "Stop after this many")
      ->type_name("N")
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 50).description(""));
  command->add_option("--seed", a.fuzz.seed, "Default: a new one, which is printed; 0 with --shard")
      ->type_name("N");
  add_text(command, "--corpus", "DIR", a.fuzz.corpus,
           "Vectors to replay first and to mutate; each new cause is added");
  command
      ->add_option("--from", a.fuzz.from,
                   "For mlir:opt: .mlir files whose functions to run first and to mutate")
      ->type_name("FILE")
      ->needs("--pass");
  command->add_flag("--fail-fast", a.run.fail_fast, "Stop at the first failure that is not known");
  add_model(command, a.select);
  add_ops(command, a.select);
  add_profile(command, a.select);
  add_own_answers(command, a.select, "--corpus");
  add_judging(command, a.judge);
  command->callback([&a] { a.status = fuzz(a.fuzz, a.run, a.select, a.judge); });
}

void add_score(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "score", "Show which wrong kernels some cases catch and miss",
                              "score --vectors my_cases.jsonl");
  add_selection(command, a.select);
  add_text(command, "--budget", "BYTES", a.score.budget,
           "Score only the cases that `gen --format c` would fit in this many bytes");
  add_text(command, "--limits", "TEXT", a.score.limits, "Only cases within these, as for gen");
  command->add_option("--at-least", a.score.at_least, "Exit with 1 if the score is lower")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 100.0).description(""));
  command->add_flag("--json", a.score.json, "Print a JSON line for each fault");
  command->callback([&a] { a.status = score(a.score, a.select); });
}

void add_report(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "report", "Merge shards, or set backends side by side",
                              "report shards/* --out report");
  command->add_option("reports", a.reports, "What --report wrote")
      ->type_name("DIR")
      ->check(not_empty())
      ->required();
  add_text(command, "--out", "DIR", a.out, "The folder to write")->required();
  command->callback([&a] { a.status = report(a.reports, a.out); });
}

void add_compare(CLI::App& app, Arguments& a) {
  auto* command =
      add_command(app, "compare", "Run every installed backend, and set them side by side",
                  "compare --suite smoke --out report");
  command->add_option("--backend", a.backends, "Only this one; may be repeated")->type_name("B");
  add_text(command, "--out", "DIR", a.out, "The folder to write")->required();
  add_selection(command, a.select);
  add_own_answers(command, a.select, "--vectors");
  add_gate(command, a.judge);
  add_jobs(command, a.run, "Copies of each backend (default: as in `assay run`)");
  command->callback([&a] { a.status = compare(a.backends, a.out, a.run.jobs, a.select, a.judge); });
}

void add_check(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "check", "Judge results that were computed elsewhere",
                              "check --vectors golden --results results.jsonl");
  auto* model = add_model(command, a.select);
  add_vectors(command, a.select)->excludes(model);
  add_seed(command, a.select)->needs(model);
  add_own_answers(command, a.select, "--vectors");
  add_text(command, "--results", "FILE", a.results, "A result line for each case")->required();
  add_judging(command, a.judge);
  add_baseline(command, a.judge);
  command->callback([&a] { a.status = check(a.results, a.select, a.judge); });
}

void add_gen(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "gen", "Write golden vectors", "gen --out golden --suite smoke");
  add_text(command, "--out", "DIR", a.gen.out, "The folder to write")->required();
  add_selection(command, a.select);
  add_own_answers(command, a.select, "--vectors");
  command
      ->add_option("--format", a.gen.format,
                   "jsonl (default), npy, c, mlir, tflite, circle or testfloat")
      ->type_name("F");
  add_text(command, "--budget", "BYTES", a.gen.budget,
           "For c: flash for the cases and their runner (default: 32K)");
  add_text(command, "--limits", "TEXT", a.gen.limits,
           "Only cases within these, such as 'broadcast=0'");
  command->callback([&a] { a.status = gen(a.gen, a.select); });
}

void add_eval(CLI::App& app, Arguments& a) {
  auto* command = add_command(
      app, "eval", "Print what the reference gives for cases, or run a model", "eval cases.jsonl");
  auto* cases = add_text(command, "cases", "FILE|-", a.select.vectors, "Cases, one a line");
  auto* model = add_model(command, a.select)->excludes(cases);
  model->description("Run the reference through a .tflite or .circle model");
  auto* out = add_text(command, "--out", "DIR", a.gen.out, "The folder for the model's outputs");
  model->needs(out->needs(model));
  add_seed(command, a.select)->needs(model);
  add_profile(command, a.select);
  command->callback([&a] {
    if (a.select.model.empty() && a.select.vectors.empty())
      throw Error("eval takes a file of cases, or --model");
    a.status = a.select.model.empty() ? eval(a.select) : eval_model(a.select, a.gen.out);
  });
}

void add_explain(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "explain", "Show each step in computing one output element",
                              "explain tfl.sub/i8/unit-ties/0");
  add_text(command, "case", "FILE|ID", a.explain.subject, "A file of cases, or the id of one")
      ->required();
  add_text(command, "--id", "ID", a.explain.id, "Which case of the file (default: the first)");
  command
      ->add_option("--output", a.explain.output,
                   "Which output, from 0 (default: a failure's first wrong one, or 0)")
      ->check(CLI::Range(0U, UINT32_MAX));
  command
      ->add_option("--element", a.explain.element,
                   "Which element (default: a failure's first wrong one, or 0)")
      ->check(CLI::Range(0U, UINT32_MAX));
  add_text(command, "--against", "NAME", a.explain.against,
           "Show the steps at which this profile or fault differs from the reference");
  command->add_flag("--all-values", a.explain.all_values,
                    "Print long lists of prepared parameters in full");
  add_model(command, a.select);
  add_profile(command, a.select);
  add_seed(command, a.select);
  command->callback([&a] { a.status = explain(a.explain, a.select); });
}

void add_proof_options(CLI::App* command, ProofOptions& proof) {
  command->add_flag("--json", proof.json, "Print JSON lines");
  add_text(command, "--smt", "DIR", proof.smt,
           "Write every query as SMT-LIB, for another solver to recheck");
  command
      ->add_option("--budget", proof.budget,
                   "Z3's resource units for each query (default: 500000 for maps, 4000000 for "
                   "functions, and 40000000 for kernels)")
      ->check(CLI::Range(1, INT32_MAX));
}

void add_flatten(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "flatten", "Flatten an affine map, and have Z3 check each step",
                              "flatten '(d0) -> (d0 mod 4)'");
  add_text(command, "map", "MAP|FILE", a.map, "A map or a set")->required();
  add_proof_options(command, a.proof);
  command->callback([&a] { a.status = flatten(a.map, a.proof); });
}

void add_prove(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "prove",
                              "Prove a C kernel, or a rewrite of MLIR functions or of a map, "
                              "right, or find a counterexample",
                              "prove model.mlir --pass canonicalize");
  auto* maps = command
                   ->add_option("maps", a.proof.maps,
                                "Two .mlir files, or one for --pass; or two maps or two sets, or "
                                "files that hold them")
                   ->type_name("LHS RHS");
  auto* pairs =
      add_text(command, "--pairs", "FILE", a.proof.pairs, "JSON lines with id, lhs and rhs")
          ->excludes(maps);
  auto* lemmas = command
                     ->add_flag("--lemmas", a.proof.lemmas,
                                "Prove what the flattener, the prover and the tensor ops rest on")
                     ->excludes(maps)
                     ->excludes(pairs);
  auto* subf = add_text(command, "--subf", "TYPE", a.proof.subf,
                        "Prove the reference's subtraction equal to Z3's on this float type")
                   ->excludes(maps)
                   ->excludes(pairs)
                   ->excludes(lemmas);
  add_text(command, "--rounding", "MODE", a.proof.rounding, "For --subf (default: to_nearest_even)")
      ->needs(subf);
  command
      ->add_flag("--without-sticky-bit", a.proof.without_sticky_bit,
                 "For --subf: plant this fault, to see the proof fail")
      ->needs(subf);
  add_mlir(command, a.proof.mlir_build, a.proof.passes,
           "Prove what these passes do to the file: mlir-opt's flags, without their dashes")
      ->excludes(pairs, lemmas, subf);
  command
      ->add_option(
          "--index-bits", a.proof.index_bits,
          "The width of index on your target (default: 64, and a fault that 32 hides is disputed)")
      ->check(CLI::IsMember({32, 64}));
  add_text(command, "--assume", "SET", a.proof.assumption,
           "For maps: prove it only at the points of this integer set")
      ->excludes(lemmas, subf);
  command->add_flag("--certify", a.proof.certify, "Have Z3 check every step of a proof");
  add_proof_options(command, a.proof);
  auto* kernel = add_kernel(command, a.run.kernel, "Prove these C sources equal to the reference");
  kernel->excludes(maps, pairs, lemmas, subf, "--pass", "--assume", "--json", "--certify");
  add_ops(command, a.select);
  add_types_and_filters(command, a.select);
  add_profile(command, a.select);
  add_model(command, a.select);
  add_report(command, a.judge);
  add_jobs(command, a.run, "Threads (default: one for each core)");
  add_timeout(command, a.run);
  command->add_flag("--no-shrink", a.run.no_shrink, "Leave each counterexample as it was found");
  for (const char* name : {"--op", "--type", "--filter", "--profile", "--model", "--report",
                           "--jobs", "--timeout", "--no-shrink"})
    command->get_option(name)->needs(kernel);
  command->callback([&a] {
    a.status = a.run.kernel.files.empty() ? prove(a.proof)
                                          : prove_kernel(a.proof, a.run, a.select, a.judge);
  });
}

void add_init(CLI::App& app, Arguments& a) {
  auto* command = add_command(app, "init", "Write a working backend to start from",
                              "init my_sub --op tfl.sub --target cortex-m4");
  add_text(command, "folder", "DIR", a.init.folder, "Where to write it")->required();
  auto* ops = command->add_option("--op", a.init.ops, "The op of your kernel; may be repeated")
                  ->type_name("OP")
                  ->delimiter(',')
                  ->allow_extra_args(false);
  add_text(command, "--adapter", "NAME", a.init.adapter,
           "With --target port: this adapter of `assay list adapters`, in place of --op")
      ->excludes(ops);
  add_text(command, "--target", "T", a.init.target,
           "host (default), cortex-m0, cortex-m4, cortex-m55, rv32, or port for your own firmware");
  command->callback([&a] { a.status = init(a.init); });
}

void add_list(CLI::App& app, Arguments& a) {
  auto* command = add_command(
      app, "list",
      "List the ops, backends, adapters, suites, families, factors, predicates, profiles or faults",
      "list backends");
  command->add_option("what", a.what)->required()->transform(one_of(list_topics()));
  command->callback([&a] { a.status = list(a.what); });
}

std::vector<CommandWords> words_of(const CLI::App& app) {
  std::vector<CommandWords> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandWords& words = commands.emplace_back(CommandWords{command->get_name(), {}, {}});
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) {
        words.flags.push_back("--" + name);
        if (option->get_items_expected_max() > 0) words.flags_with_values.push_back("--" + name);
      }
    }
  }
  return commands;
}

}  // namespace

int dispatch(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Tells whether an ML kernel computes exactly the right bits, and if not, why.",
               "assay");
  app.set_version_flag("--version", "assay " ASSAY_VERSION);
  app.footer(
      "Example:\n  assay run --backend simd\n\nExit status: 0 conforms or proved, 1 does not or "
      "refuted, 2 the job could not be done, 3 incomplete or unknown.");
  app.require_subcommand(0, 1);
  for (const auto add : {add_run, add_fuzz, add_score, add_report, add_compare, add_init, add_check,
                         add_gen, add_eval, add_explain, add_flatten, add_prove, add_list})
    add(app, arguments);
  // For the shells' scripts. What follows is half typed, so CLI11 must not parse it.
  if (argc > 2 && argv[1] == std::string_view("--complete"))
    return complete(words_of(app), {argv + 2, argv + argc});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCannotDoTheJob;
  }
  if (!app.get_subcommands().empty()) return arguments.status;
  std::fputs(app.help().c_str(), stderr);
  return kCannotDoTheJob;
}

}  // namespace assay::cli
