#include "conformance/diagnose/function_causes.h"

#include <algorithm>
#include <regex>
#include <set>

#include "conformance/judge/passes.h"
#include "reference/ir/definition.h"
#include "reference/ir/print.h"
#include "reference/ops/mlir/function/descriptor.h"
#include "vectors/format/digest.h"
#include "vectors/functions/rewrites.h"

namespace assay {
namespace {

using mlir::function::function_in;
using Evidence = std::shared_ptr<const Verdict::Evidence>;

// Starting mlir-opt costs more than a small batch does, so functions shrink side by side.
constexpr std::size_t kSeedsAtOnce = 32;
constexpr std::size_t kTrialsOfASeedAtOnce = 8;
constexpr std::size_t kMostTrials = 10'000;

// A verifier's message names the types, which are no part of the cause.
std::string symptom_of(const Failure& failure) {
  static const std::regex type(R"('(vector|tensor)<[^']*'|'(index|[a-z]+\d\w*)')");
  const std::size_t start = failure.cause.find("the output is invalid");
  return std::regex_replace(failure.cause.substr(start == std::string::npos ? 0 : start), type,
                            "a type");
}

bool has_form(std::string_view op, ir::Form form) {
  const ir::OpDefinition* definition = ir::find_definition(op);
  return definition != nullptr && definition->form == form;
}

struct Look {
  auto operator<=>(const Look&) const = default;

  FailureKind kind;
  std::string symptom;
  std::set<std::string> ops;
};

Look look_of(const Verdict::Evidence& evidence) {
  const ir::Operation function = function_in(evidence.golden.test);
  const std::vector<ir::Operation>& all = function.regions[0][0].operations;
  const ir::Operation& last = all[std::max<std::size_t>(all.size(), 2) - 2];
  Words ops = telling_ops(function);
  if (ops.empty()) ops = {last.name};
  // Each narrow float has an expansion of its own.
  if (ops == Words{last.name} && evidence.failure.kind == FailureKind::mismatch) {
    if (has_form(last.name, ir::Form::narrower_float))
      ops[0] += " to " + last.results[0].type.element.name();
    if (has_form(last.name, ir::Form::wider_float))
      ops[0] += " of " + last.operands[0].type.element.name();
  }
  return {evidence.failure.kind, symptom_of(evidence.failure), {ops.begin(), ops.end()}};
}

using Heft = std::tuple<std::size_t, std::size_t, std::size_t>;

Heft heft_of(const ir::Operation& function) {
  return {telling_ops(function).size(), function.regions[0][0].operations.size(),
          generic_text(function).size()};
}

// The failures that look alike, and the smallest that one of them has become.
struct Seed {
  void offer(Evidence smaller) {
    best = std::move(smaller);
    const ir::Operation function = function_in(best->golden.test);
    const Heft own = heft_of(function);
    candidates.clear();
    for (const ir::Operation& one : simpler_functions(function, values_behind(*best))) {
      if (const Heft heft = heft_of(one); heft < own)
        candidates.emplace(heft, mlir::function::case_of(one));
    }
  }

  std::vector<const Ledger::Entry*> members;
  Look first_look;
  Evidence best = {};
  std::multimap<Heft, Case> candidates = {};
};

class SideBySide {
 public:
  SideBySide(Retester& retester, const std::vector<KnownFailure>& known)
      : retester_(retester), known_(known) {}

  bool is_spent() const { return tried_.size() >= kMostTrials || retester_.is_backend_lost(); }

  void shrink(std::span<Seed> seeds) {
    for (Seed& seed : seeds) seed.offer(seed.members[0]->evidence);
    while (std::ranges::any_of(seeds, [](const Seed& one) { return !one.candidates.empty(); }) &&
           !retester_.is_backend_lost()) {
      try_next(seeds);
      for (Seed& seed : seeds) advance(seed);
    }
  }

 private:
  void try_next(std::span<Seed> seeds) {
    std::vector<Golden> cases;
    std::vector<std::uint64_t> prints;
    for (const Seed& seed : seeds) {
      // Each crash costs several starts of mlir-opt.
      std::size_t room = seed.first_look.kind == FailureKind::mismatch ? kTrialsOfASeedAtOnce : 2;
      for (auto one = seed.candidates.begin(); one != seed.candidates.end() && room > 0; ++one) {
        const std::uint64_t print = fingerprint_of(one->second);
        if (!tried_.try_emplace(print).second) continue;
        Golden golden = make_golden(one->second, kDefaultProfile);
        if (!std::holds_alternative<RefinedBy>(golden.expected)) continue;
        cases.push_back(std::move(golden));
        prints.push_back(print);
        --room;
      }
    }
    std::vector<Verdict> verdicts = retester_.examine(std::move(cases), 3);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (verdicts[i].evidence && verdicts[i].level == Level::core && !excuse(verdicts[i], known_))
        tried_[prints[i]] = std::move(verdicts[i].evidence);
    }
  }

  void advance(Seed& seed) {
    while (!seed.candidates.empty()) {
      const auto found = tried_.find(fingerprint_of(seed.candidates.begin()->second));
      if (found == tried_.end()) return;
      const Evidence& failed = found->second;
      // A wrong range may show as any of the three symptoms.
      const bool is_alike = failed && failed->failure.kind == seed.first_look.kind &&
                            (failed->failure.kind == FailureKind::mismatch ||
                             symptom_of(failed->failure) == seed.first_look.symptom);
      if (is_alike) {
        seed.offer(failed);
      } else {
        seed.candidates.erase(seed.candidates.begin());
      }
    }
  }

  Retester& retester_;
  const std::vector<KnownFailure>& known_;
  std::map<std::uint64_t, Evidence> tried_;  // null if it did not fail
};

bool is_a_failed_refinement(const Ledger::Entry& entry) {
  return entry.evidence && std::holds_alternative<RefinedBy>(entry.evidence->golden.expected);
}

// The simplest first. A failure whose case was not kept joins the first of its kind.
std::vector<Seed> seeds_of(const std::vector<Ledger::Entry>& entries) {
  std::vector<const Ledger::Entry*> sorted;
  sorted.reserve(entries.size());
  for (const Ledger::Entry& entry : entries) sorted.push_back(&entry);
  std::ranges::stable_sort(
      sorted, {}, [](const Ledger::Entry* one) { return std::pair(!one->evidence, one->size); });
  std::vector<Seed> seeds;
  for (const Ledger::Entry* entry : sorted) {
    const bool has_ops =
        is_a_failed_refinement(*entry) && entry->brief.kind != FailureKind::unknown;
    const Look look =
        has_ops ? look_of(*entry->evidence) : Look{entry->brief.kind, symptom_of(entry->brief), {}};
    auto seed = std::ranges::find_if(seeds, [&](const Seed& one) {
      return entry->evidence ? one.first_look == look : one.first_look.kind == look.kind;
    });
    if (seed == seeds.end())
      seed = entry->evidence ? seeds.insert(seed, Seed{{}, look}) : seeds.begin();
    seed->members.push_back(entry);
  }
  std::ranges::stable_sort(seeds, {}, [](const Seed& one) { return one.first_look.ops.size(); });
  return seeds;
}

bool can_shrink(const Seed& seed) {
  const FailureKind kind = seed.first_look.kind;
  return !seed.first_look.ops.empty() && (kind == FailureKind::mismatch ||
                                          kind == FailureKind::crash || kind == FailureKind::error);
}

bool explains(const Look& cause, const Look& other, bool is_shrunk) {
  if (cause.kind != other.kind) return false;
  // The place of a crash, or the words of the verifier, may say more than the ops do.
  if (cause.kind != FailureKind::mismatch)
    return cause.symptom == other.symptom || (is_shrunk && cause.ops == other.ops);
  if (!std::ranges::includes(other.ops, cause.ops)) return false;
  // Other rewrites take an extension out of the way, and then the same one goes wrong.
  const auto is_in_the_way = [&](const std::string& op) {
    return !cause.ops.contains(op) && !has_form(op, ir::Form::wider_integer);
  };
  return cause.symptom == other.symptom &&
         (!is_shrunk || std::ranges::none_of(other.ops, is_in_the_way));
}

std::pair<GroupKey, FailureGroup> group_for(const Look& look, const std::vector<const Seed*>& seeds,
                                            Cause& cause) {
  FailureGroup group;
  for (const Seed* seed : seeds)
    cause.members.insert(cause.members.end(), seed->members.begin(), seed->members.end());
  std::ranges::sort(cause.members);
  for (const Ledger::Entry* member : cause.members) {
    if (member->is_shrunk) continue;
    member->evidence ? group.add(*member->evidence, member->files)
                     : group.add_count(member->id, member->subject, member->brief);
  }
  for (const Seed* seed : seeds) {
    if (!seed->best || look_of(*seed->best) != look) continue;
    Verdict::Evidence example = *seed->best;
    example.golden.test.id = seed->members[0]->id;
    group.offer_shrunk(example);
  }
  const std::string ops = ir::listed(look.ops, std::identity());
  return {{std::nullopt, cause.seed->subject, look.kind,
           ops.empty() ? look.symptom : text(look.symptom, ", from ", ops), ""},
          group};
}

}  // namespace

bool are_failed_refinements(const std::vector<Ledger::Entry>& entries) {
  return std::ranges::any_of(entries, is_a_failed_refinement);
}

Explanation explain_functions(Retester& retester, const std::vector<KnownFailure>& known,
                              const std::vector<Ledger::Entry>& entries) {
  std::vector<Seed> seeds = seeds_of(entries);
  const auto others = std::ranges::stable_partition(seeds, can_shrink);
  SideBySide shrinker(retester, known);
  for (std::span<Seed> rest(seeds.begin(), others.begin());
       !rest.empty() && !shrinker.is_spent();) {
    const std::size_t count = std::min(rest.size(), kSeedsAtOnce);
    shrinker.shrink(rest.first(count));
    rest = rest.subspan(count);
  }
  std::vector<std::pair<Look, const Seed*>> looks;
  looks.reserve(seeds.size());
  for (const Seed& seed : seeds)
    looks.emplace_back(seed.best ? look_of(*seed.best) : seed.first_look, &seed);
  std::ranges::stable_sort(looks, {}, [](const auto& one) {
    return std::pair(!one.second->best, one.first.ops.size());
  });
  std::map<Look, std::vector<const Seed*>> by_cause;
  for (const auto& one : looks) {
    const auto found = std::ranges::find_if(by_cause, [&](const auto& cause) {
      return explains(cause.first, one.first, one.second->best != nullptr);
    });
    (found == by_cause.end() ? by_cause[one.first] : found->second).push_back(one.second);
  }
  Explanation explanation;
  for (const auto& [look, own] : by_cause) {
    Cause& cause = explanation.causes.emplace_back(
        Cause{.seed = own[0]->members[0], .example = own[0]->members[0]->evidence});
    explanation.groups.push_back(group_for(look, own, cause));
  }
  return explanation;
}

}  // namespace assay
