#include "oracle/terms/decider.h"

#include <algorithm>
#include <set>
#include <utility>

#include "oracle/terms/points.h"
#include "oracle/terms/queries.h"

namespace assay::terms {
namespace {

// In operations on machine words. The first is about what the smallest query to Z3 takes.
constexpr std::uint64_t kCheapSearch = 1 << 21;
constexpr std::uint64_t kSampling = 1 << 15;
constexpr unsigned kLightShare = 16;

// It is false just where all alternatives are, so each may take the others as false. One that is a
// variable is left out, since a variable that a point does not name is 0.
Term in_its_own_context(Term truth) {
  constexpr std::size_t kMostAlternatives = 64;
  if (truth.is_constant()) return truth;
  const std::vector<Term> alternatives = alternatives_in(truth);
  if (alternatives.size() > kMostAlternatives) return truth;
  Replacements falsities;
  for (const Term one : alternatives) falsities.emplace(one.id(), 0);
  for (const Term one : alternatives) {
    if (is_a_negation(one) && !falsities.emplace(one.operand(0).id(), 1).second) return 1;
  }
  Term result = 0;
  for (const Term one : alternatives) {
    if (one.kind() == Kind::variable) continue;
    const Term other =
        is_a_negation(one) ? !substitute(one.operand(0), falsities) : substitute(one, falsities);
    result = result || other;
  }
  return result;
}

// Without the excuses that have no variable in common with the goal, such as other elements'.
Term narrowed(const Claim& claim) {
  if (claim.goal.is_constant()) return claim.whole();
  const Graph& graph = claim.goal.graph();
  const std::vector<TermId> own = graph.cone(claim.goal);
  const auto is_in_the_goal = [&](TermId id) {
    return graph[id].kind == Kind::variable && std::ranges::binary_search(own, id);
  };
  Term result = 0;
  for (const Term excuse : alternatives_in(claim.excuse)) {
    if (std::ranges::any_of(graph.cone(excuse), is_in_the_goal)) result = result || excuse;
  }
  return result || claim.goal;
}

Term with_variables_for(Term truth, std::span<const Term> shared) {
  if (truth.is_constant()) return truth;
  const std::vector<TermId> cone = truth.graph().cone(truth);
  Replacements fresh;
  for (const Term one : shared) {
    if (std::ranges::binary_search(cone, one.id()))
      fresh.emplace(one.id(), truth.graph().variable(one.width()));
  }
  return substitute(truth, fresh);
}

// The same for two truths that differ only in the names of their variables.
std::string form_of(const Graph& graph, const std::vector<TermId>& cone) {
  std::string form;
  const auto add = [&](auto number) {
    form.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  for (const TermId id : cone) {
    const Node& node = graph[id];
    add(node.kind);
    add(node.width);
    if (node.kind == Kind::constant) form += graph.value_of(node).get_str(32) + ";";
    if (node.kind == Kind::extract) add(node.detail);
    for (const TermId operand : node.of) {
      if (operand != kNoTerm)
        add(static_cast<TermId>(std::ranges::lower_bound(cone, operand) - cone.begin()));
    }
  }
  return form;
}

Answer of_a_search(std::optional<Assignment> point, Proof otherwise) {
  return {point ? Proof::refuted : otherwise, kByEvaluating,
          std::move(point).value_or(Assignment{})};
}

using Ask = Answer (*)(z3::context&, smt::Solver&, Term);

// In the order in which they are likely to succeed.
std::vector<Ask> theories_for(const Graph& graph, const std::vector<TermId>& cone) {
  int widest = 0;
  int widest_product = 0;
  bool can_be_said = true;
  for (const TermId id : cone) {
    const Node& node = graph[id];
    can_be_said = can_be_said && integers_can_say(graph, node);
    if (node.kind < Kind::add || node.kind > Kind::floor_remainder) continue;
    widest = std::max(widest, node.width);
    if (node.kind >= Kind::multiply && graph[node.of[1]].kind != Kind::constant)
      widest_product = std::max(widest_product, node.width);
  }
  if (widest <= 16 || !can_be_said) return {ask_in_bit_vectors};
  // No proof on the bits of such a product ends.
  return widest_product >= 64 ? std::vector<Ask>{ask_in_integers}
                              : std::vector<Ask>{ask_in_integers, ask_in_bit_vectors};
}

}  // namespace

std::vector<Term> alternatives_in(Term truth) {
  std::vector<Term> found;
  std::set<TermId> seen;
  for (std::vector<Term> open{truth}; !open.empty();) {
    const Term next = open.back();
    open.pop_back();
    if (next.is_zero() || !seen.insert(next.id()).second) continue;
    if (next.is_bare() || next.kind() != Kind::bit_or) {
      found.push_back(next);
    } else {
      open.insert(open.end(), {next.operand(1), next.operand(0)});
    }
  }
  return found;
}

struct Decider::Z3 {
  Z3(unsigned work, const QueryLog& log) : solver(context, work, log) {
    solver.use_older_arithmetic();
  }

  z3::context context;
  smt::Solver solver;
};

Decider::Decider(unsigned work, QueryLog log) : work_(work), log_(std::move(log)) {}
Decider::~Decider() = default;

// A light query shares a context, which is slow to make. A full one gets its own, so that no
// earlier query can sway its outcome.
Answer Decider::ask_z3(Term truth, const Trial& trial, Effort effort) {
  if (!z3_) z3_ = std::make_unique<Z3>(work_ / kLightShare + 1, log_);
  for (const Ask ask : theories_for(truth.graph(), trial.cone())) {
    const auto own = effort == Effort::full ? std::make_unique<Z3>(work_, log_) : nullptr;
    Z3& z3 = own ? *own : *z3_;
    Answer answer = ask(z3.context, z3.solver, truth);
    if (answer.verdict == Proof::proved ||
        (answer.verdict == Proof::refuted && !Valuation(answer.point).holds(truth)))
      return answer;
  }
  return {Proof::unknown, kByZ3};
}

Answer Decider::work_out(Term truth, const Trial& trial, Effort effort) {
  const std::uint64_t cost = cost_of_all_points(trial);
  if (cost <= kCheapSearch) return of_a_search(search_all_points(trial), Proof::proved);
  const std::uint64_t samples = std::clamp<std::uint64_t>(kSampling / trial.cost(), 48, 256);
  Answer answer = of_a_search(search_samples(trial, samples), Proof::unknown);
  if (answer.verdict == Proof::refuted || effort == Effort::evaluation) return answer;
  if (cost <= 16 * kCheapSearch) return of_a_search(search_all_points(trial), Proof::proved);
  answer = ask_z3(truth, trial, Effort::light);
  if (answer.verdict != Proof::unknown || effort == Effort::light) return answer;
  if (cost <= std::uint64_t{work_} * 256)
    return of_a_search(search_all_points(trial), Proof::proved);
  answer = of_a_search(search_samples(trial, samples + work_ / trial.cost()), Proof::unknown);
  return answer.verdict == Proof::refuted ? answer : ask_z3(truth, trial, Effort::full);
}

Answer Decider::settle(Term truth, Effort effort) {
  constexpr std::size_t kMostRemembered = 32 << 20;
  if (truth.is_constant())
    return {truth.is_zero() ? Proof::refuted : Proof::proved, kBySimplifying};
  const Trial trial(truth);
  std::string form = form_of(truth.graph(), trial.cone()) + static_cast<char>(effort);
  if (const auto found = settled_.find(form); found != settled_.end()) return found->second;
  Answer answer = work_out(truth, trial, effort);
  if (answer.verdict == Proof::refuted) return answer;
  settled_bytes_ += form.size();
  if (settled_bytes_ > kMostRemembered) {
    settled_.clear();
    settled_bytes_ = 0;
  }
  return settled_.emplace(std::move(form), std::move(answer)).first->second;
}

Answer Decider::decide(const Claim& claim, std::span<const Term> shared, Effort effort) {
  if (claim.whole().is_constant()) return settle(claim.whole(), effort);
  // These two are stronger claims, so only a proof of them counts.
  const Term narrow = in_its_own_context(narrowed(claim));
  if (!narrow.is_constant() && cost_of_all_points(Trial(narrow)) > kCheapSearch) {
    const Term general = with_variables_for(narrow, shared);
    if (Answer answer = general.is(narrow) ? Answer{Proof::unknown}
                                           : settle(general, std::min(effort, Effort::light));
        answer.verdict == Proof::proved)
      return answer;
  }
  Answer answer = settle(narrow, effort);
  if (answer.verdict == Proof::proved) return answer;
  const Term whole = in_its_own_context(claim.whole());
  if (whole.is(narrow)) return answer;
  // The other excuses seldom make a proof easier.
  return settle(whole, answer.verdict == Proof::unknown ? std::min(effort, Effort::light) : effort);
}

}  // namespace assay::terms
