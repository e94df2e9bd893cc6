// One function a command. Each returns the exit status, or throws Error, which is status 2.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "conformance/compile/kernel_options.h"

namespace assay::cli {

struct SelectOptions {
  bool is_narrowed() const { return !ops.empty() || !types.empty() || !filters.empty(); }
  // A pipe cannot.
  bool can_be_read_again() const;

  std::string suite = "standard";
  std::string vectors;
  std::string model;
  std::vector<std::string> inputs;
  std::vector<std::string> ops;
  std::vector<std::string> types;
  std::vector<std::string> filters;
  std::string profile;
  std::uint64_t seed = 0;
  bool own_answers = false;
  bool offers_chains = false;  // of a model's layers, to a backend that may take them
};

struct JudgeOptions {
  std::vector<std::string> gate;
  std::string require;
  std::string known;
  std::string baseline;
  std::string report;
  std::string shard;
  // Where the flags of the selection were not chosen for this backend, some may judge nothing.
  bool allows_idle_terms = false;
  std::function<void()> before_report = {};  // is written
};

struct RunOptions {
  static constexpr int kMostJobs = 256;
  static constexpr double kDefaultTimeout = 5;

  std::string backend;
  KernelOptions kernel;  // in its place
  std::string mlir_build;
  std::vector<std::string> passes;
  std::optional<int> baud;
  std::string reset_command;
  std::string budget;
  std::optional<int> jobs;
  double timeout = kDefaultTimeout;
  int max_timeouts = 10;
  bool show_stderr = false;
  bool no_shrink = false;
  bool fail_fast = false;
  bool only_list = false;
  std::string only;
};

struct FuzzOptions {
  std::string time;
  std::optional<std::uint64_t> cases;
  std::optional<std::uint64_t> seed;
  std::string corpus;
  std::vector<std::string> from;  // .mlir files
};

struct ScoreOptions {
  std::string budget;
  std::string limits;
  double at_least = 0;
  bool json = false;
};

struct GenOptions {
  std::string out;
  std::string format = "jsonl";
  std::string budget;
  std::string limits;
};

struct InitOptions {
  std::string folder;
  std::vector<std::string> ops;
  std::string adapter;
  std::string target = "host";
};

struct ExplainOptions {
  std::string subject;
  std::string id;
  std::optional<std::size_t> output;
  std::optional<std::size_t> element;
  std::string against;
  bool all_values = false;
};

struct ProofOptions {
  std::vector<std::string> maps;  // or .mlir files
  std::vector<std::string> passes;
  std::string mlir_build;
  std::optional<int> index_bits;
  std::string assumption;
  std::string pairs;
  bool lemmas = false;
  std::string subf;
  std::string rounding = "to_nearest_even";
  bool without_sticky_bit = false;
  bool certify = false;
  bool json = false;
  std::string smt;
  std::optional<unsigned> budget;
};

// What the command line's grammar offers, for completion.
struct CommandWords {
  std::string name;
  std::vector<std::string> flags;
  std::vector<std::string> flags_with_values;
};

inline std::vector<std::string> gate_levels() { return {"disputed", "invalid"}; }
std::vector<std::string> list_topics();

// `words` follow the program's name, and the last is the one being typed.
int complete(const std::vector<CommandWords>& commands, const std::vector<std::string>& words);
int flatten(const std::string& map_or_file, const ProofOptions& options);
int prove(const ProofOptions& given);
int prove_kernel(const ProofOptions& options, const RunOptions& given, const SelectOptions& select,
                 const JudgeOptions& judge);
int list(const std::string& what);
int eval(const SelectOptions& select);
int eval_model(const SelectOptions& select, const std::string& out);
int explain(const ExplainOptions& options, const SelectOptions& select);
int init(const InitOptions& options);
int gen(const GenOptions& options, const SelectOptions& select);
int run(const RunOptions& options, const SelectOptions& select, const JudgeOptions& judge);
int fuzz(const FuzzOptions& options, const RunOptions& run, const SelectOptions& select,
         const JudgeOptions& judge);
int score(const ScoreOptions& options, const SelectOptions& select);
int report(const std::vector<std::string>& folders, const std::string& out);
int compare(const std::vector<std::string>& backends, const std::string& out,
            std::optional<int> jobs, const SelectOptions& select, const JudgeOptions& judge);
int check(const std::string& results, const SelectOptions& select, const JudgeOptions& judge);

}  // namespace assay::cli
