// The record of a run. It keeps counts and one example of each cause, and a note of each known
// failure, so its size does not grow with the cases that pass or fail.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "reports/record/failure_group.h"
#include "reports/record/kernel_proof.h"
#include "reports/record/shared_traits.h"
#include "reports/record/signature.h"
#include "reports/record/source_coverage.h"
#include "vectors/format/layer_summary.h"
#include "vectors/format/shard.h"

namespace assay {

struct Tally {
  void add(const Verdict& verdict);
  void add(Outcome outcome);
  void add(const Tally& other);
  std::uint64_t judged() const { return passed + failed + known; }

  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t known = 0;
  std::uint64_t unsupported = 0;
  std::uint64_t not_run = 0;
  std::uint64_t lanes = 0;    // but not those of known failures
  std::uint64_t bounded = 0;  // of those, the ones that were held to an interval
};

// Short rows would drown the loop in the fixed cost of a call, so long ones are counted apart.
struct KernelCost {
  static constexpr std::size_t kLongRow = 256;

  struct Sum {
    std::uint64_t instructions = 0;
    std::uint64_t lanes = 0;
  };

  void add(Cost cost, std::size_t lanes);
  void add(const KernelCost& other);
  // Over the long cases, if there were any. Nothing if instructions were not counted.
  std::optional<double> instructions_an_element() const;

  Sum all;
  Sum long_rows;
  std::uint64_t peak_stack = 0;
};

struct FunctionRecord {
  Tally tally = {};  // of the gating cases
  KernelCost cost = {};
};

struct Requirement {
  OpType subject;
  std::uint64_t cases;
};

struct FailureNote {
  std::string id;
  std::string kind;
  std::string cause;
  std::optional<Signature> signature = {};  // unless an earlier release stored the note
};

// A backend went wrong at its start or its shutdown, where no case is running.
struct Incident {
  std::string last_words = {};
  std::string excuse = {};  // if it is known
};

struct LayerRecord {
  LayerSummary summary;
  Tally tally = {};         // of its gating cases
  std::uint64_t apart = 0;  // the others
  // The first in the alphabet, so that shards agree with the whole.
  std::string why_unsupported = {};
  bool is_selected = true;
  // Cases that the backend declares, and that got no verdict.
  std::uint64_t withheld = 0;
  std::uint64_t differing = 0;       // disputed, and answered otherwise than by the reference
  bool is_in_a_wrong_chain = false;  // the smallest of some group

  void note_unsupported(const std::string& why);
  void add(const LayerRecord& other);
};

// What `assay fuzz` adds to a report.
struct CampaignRecord {
  std::uint64_t cases = 0;  // with the seed, this many repeat it
  bool is_timed = false;
  std::uint64_t replayed = 0;  // from the corpus
  std::string corpus = {};
  std::uint64_t saved = 0;
  std::uint64_t branches = 0;  // rules and traits
  std::vector<std::string> unreached = {};
  std::vector<std::uint64_t> shrink_milliseconds = {};
  std::string known = {};                    // the file
  bool had_a_corpus = false;                 // with cases, which were mutated
  std::optional<std::uint64_t> guided = {};  // further cases that the kernel's own code led to
};

// A key of the plan. A chosen profile overrides those of a backend and of stored cases.
inline constexpr const char* kProfileWasChosen = "whether --profile was given";

// The start of `backend` for one that assay compiled. The flags for a replay then say all.
inline constexpr std::string_view kCompiledKernel = "--kernel for ";

struct RunContext {
  // Its cases are in no suite, so only a file can replay one.
  bool makes_its_own_cases() const { return campaign || !proof_reading.empty(); }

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
  std::string version = ASSAY_VERSION;
  Shard shard = {};
  // All else that decides which cases the whole has, and how they are judged. Shards agree on it.
  std::map<std::string, std::string> plan = {};
  std::optional<CampaignRecord> campaign = {};
  std::optional<ModelSummary> model = {};
  // Asked for, but beyond assay, besides a model's layers. They make the verdict partial.
  std::vector<std::string> untestable = {};
  // Kinds of fault that cannot show on this backend, such as "reads past a buffer".
  std::vector<std::string> unchecked = {};
  bool allows_idle_terms = false;        // they were chosen for several runs together
  std::vector<std::string> absent = {};  // functions that the adapter has, and the library lacks
  std::string proof_reading = {};        // the compiler whose reading was proved; empty if none was
};

enum class Conclusion { conforms, fails, nothing_checked, unknown, partial };

constexpr int exit_status_of(Conclusion conclusion) {
  switch (conclusion) {
    case Conclusion::conforms: return 0;
    case Conclusion::fails: return 1;
    case Conclusion::nothing_checked: return 2;
    case Conclusion::unknown:
    case Conclusion::partial: break;
  }
  return 3;
}

struct Report {
  using Group = std::pair<const GroupKey, FailureGroup>;

  // Counts it. A failure that is not known then belongs in a group.
  void add(const Verdict& verdict);
  GroupKey key_of(const Verdict& failed) const;
  FailureGroup& group(GroupKey key);

  std::uint64_t judged(const OpType& subject) const;
  // With the disputed cases that do not gate, so that no change of a level breaks a requirement.
  std::uint64_t covered(const OpType& subject) const;
  // A shard has none, since they are for the whole.
  std::vector<Requirement> unmet() const;
  // A shard has none of these either.
  std::set<std::string> idle_terms() const;
  bool has_new_incidents() const;
  Conclusion conclusion() const;
  std::vector<const Group*> gating_groups() const;  // the largest first

  RunContext context;
  double seconds = 0;
  std::uint64_t suite_hash = 0;  // the sum of the cases' fingerprints, so that shards add up
  Tally total = {};              // of the gating cases, as are by_type and why_unsupported
  std::map<OpType, Tally> by_type = {};
  std::map<OpType, TraitCensus> passing = {};
  Counts why_unsupported = {};
  Counts notes = {};
  Counts disputed = {};  // by "OP TYPE", the cases that were judged and do not gate
  std::map<OpType, KernelCost> costs = {};
  std::map<Level, Tally> apart = {};
  std::uint64_t unspecified = 0;
  Counts excuses = {};
  std::vector<FailureNote> known = {};  // so that this report can be the next baseline
  std::vector<FailureNote> fixed = {};  // since the baseline
  std::vector<std::string> stale = {};  // entries of the known failures
  std::map<GroupKey, FailureGroup> groups = {};
  std::vector<LayerRecord> layers = {};  // of a model, in order
  std::set<std::string> idle = {};       // each --op, --type and --filter that judged no case
  std::map<std::string, Incident> incidents = {};  // by cause
  std::map<std::string, FunctionRecord> by_function = {};
  SourceCoverage coverage = {};
  std::vector<KernelProof> proofs = {};
};

Conclusion worst_conclusion(std::span<const Report> reports);

}  // namespace assay
