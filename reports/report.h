// The record of a run. It keeps counts and one example of each cause, and a note of each known
// failure, so its size does not grow with the cases that pass or fail.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "reports/verdict.h"

namespace assay {

struct Tally {
  void add(const Verdict& verdict);
  std::uint64_t judged() const { return passed + failed + known; }

  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t known = 0;
  std::uint64_t unsupported = 0;
  std::uint64_t not_run = 0;
  std::uint64_t lanes = 0;
};

// Short rows would drown the loop in the fixed cost of a call, so long ones are counted apart.
struct KernelCost {
  static constexpr std::size_t kLongRow = 256;

  struct Sum {
    std::uint64_t instructions = 0;
    std::uint64_t lanes = 0;
  };

  void add(const Verdict& verdict);
  // Over the long cases, if there were any. Nothing if instructions were not counted.
  std::optional<double> instructions_an_element() const;

  Sum all;
  Sum long_rows;
  std::uint64_t peak_stack = 0;
};

struct OpType {
  std::string op;
  std::string type;
  auto operator<=>(const OpType&) const = default;
};

struct FailureGroup {
  struct Example {
    std::string id;
    std::size_t size = 0;
    std::string operands;  // of the first wrong lane, or else of the whole case
    std::string detail;
    std::optional<std::size_t> element;
    std::string backend_output;
    std::shared_ptr<const Golden> golden;
    bool passes_alone = false;  // in a backend that has run nothing else
    std::string reproducer = {};
    std::string file;  // that replays it, if a report is written
  };

  OpType subject;
  FailureKind kind;
  std::string cause;
  std::string pattern;
  std::optional<Level> apart;  // the level, if it does not gate
  std::uint64_t cases = 0;
  std::optional<ErrorSpan> errors = {};
  WrongWhen when = WrongWhen::always;
  std::map<std::string, std::uint64_t> families = {};
  std::vector<std::string> matches = {};  // that hold for all its cases
  Example smallest = {};
};

struct Requirement {
  OpType subject;
  std::uint64_t cases;
};

struct FailureNote {
  std::string id;
  std::string kind;
  std::string cause;
};

struct FailureFiles {
  std::string vectors;
  std::string reproducer;
};

struct RunContext {
  std::string backend;       // as the user named it; empty for results from a file
  std::string backend_name;  // as it named itself, or the results file
  std::string suite;         // unless there are `vectors`
  int suite_version = 0;
  std::uint64_t seed = 0;
  std::string vectors;
  std::string profile;
  std::vector<std::string> replay_flags;  // that a replay needs besides the backend and the case
  std::vector<std::string> declared;      // the backend's limits, a line for each entry
  std::map<std::string, std::string> binaries;  // path to SHA-256
  std::string reproduce;                        // the command that takes a reproducer
  int folding_release = 0;                      // of the MLIR whose folder is under test
  std::string budget;                           // what --budget chose
  std::vector<Requirement> required;
  Gate gate;
};

enum class Conclusion { conforms = 0, fails = 1, nothing_checked = 2, unknown = 3 };

struct Report {
  void add(const Verdict& verdict, const FailureFiles& files);
  std::uint64_t judged(const OpType& subject) const;
  std::vector<Requirement> unmet() const;
  Conclusion conclusion() const;

  RunContext context;
  double seconds = 0;
  Tally total = {};  // of the gating cases, as are by_type and why_unsupported
  std::map<OpType, Tally> by_type = {};
  std::map<std::string, std::uint64_t> why_unsupported = {};
  std::map<std::string, std::uint64_t> notes = {};
  std::map<OpType, KernelCost> costs = {};
  std::map<Level, Tally> apart = {};
  std::uint64_t unspecified = 0;
  std::map<std::string, std::uint64_t> excuses = {};
  std::vector<FailureNote> known = {};  // so that this report can be the next baseline
  std::vector<FailureNote> fixed = {};  // since the baseline
  std::vector<std::string> stale = {};  // entries of the known failures
  std::map<std::tuple<std::optional<Level>, OpType, FailureKind, std::string>, FailureGroup>
      groups = {};
};

}  // namespace assay
