#include "oracle/exact/decider.h"

#include <algorithm>
#include <bit>
#include <set>

#include "oracle/exact/excerpt.h"
#include "oracle/exact/polynomial.h"
#include "oracle/exact/products.h"
#include "oracle/exact/samples.h"
#include "reference/core/concatenate.h"

namespace assay::exact {
namespace {

constexpr std::size_t kSamples = 512;
constexpr std::size_t kSamplesAroundASuspect = 128;
constexpr std::size_t kMostSuspects = 3;
constexpr std::size_t kMostNodesOfAClaim = 4000;
constexpr std::size_t kMostBytesOfKeys = std::size_t{128} << 20;
constexpr unsigned kStepsInABudget = 4;
constexpr int kMostUndecidedSteps = 3;

Answer in_the_original(Answer answer, const Excerpt& excerpt) {
  Assignment point;
  for (const auto& [own, original] : excerpt.variables) {
    if (const auto found = answer.point.find(own); found != answer.point.end())
      point[original] = found->second;
  }
  return {answer.verdict, std::move(point)};
}

}  // namespace

class Decider::Attempt {
 public:
  // The roots of the excerpt are the facts, the expected value and the goal.
  Attempt(Decider& decider, Excerpt& claim, std::set<Id> steps)
      : decider_(decider),
        graph_(claim.graph),
        facts_(claim.roots.begin(), claim.roots.end() - 2),
        reference_(graph_.cone(std::span(claim.roots).first(claim.roots.size() - 1))),
        goal_(claim.roots.back()),
        steps_(std::move(steps)),
        samples_(graph_, with_the_facts(goal_)) {}

  Answer run() {
    samples_.draw(kSamples);
    if (samples_.points().empty() && has_no_point()) return {Proof::proved};
    if (samples_.counterexample()) return {Proof::refuted, *samples_.counterexample()};
    const Term simpler = with_steps_in_place();
    if (prove(simpler, decider_.work_)) return {Proof::proved};
    // A flaw is likeliest behind a condition that no sample has turned, and then at an early step.
    std::ranges::stable_partition(suspects_,
                                  std::bind_front(&Samples::turns_a_condition, &samples_));
    suspects_.resize(std::min(suspects_.size(), kMostSuspects));
    for (const Assignment& suspect : suspects_) look_around(suspect);
    suspects_.resize(std::min(suspects_.size(), kMostSuspects - 1));
    if (!samples_.points().empty()) suspects_.emplace_back();
    for (const Assignment& suspect : suspects_) solve_near(suspect, simpler, true);
    if (suspects_.size() > 1) solve_near(suspects_[0], simpler, false);
    if (samples_.counterexample()) return {Proof::refuted, *samples_.counterexample()};
    return {Proof::unknown};
  }

 private:
  std::vector<Term> with_the_facts(const Term& goal) const {
    std::vector<Term> truths = facts_;
    truths.push_back(goal);
    return truths;
  }

  Answer ask(const std::vector<Term>& truths, const Graph::IsLeaf& is_leaf, unsigned work) {
    const Excerpt query(graph_, truths, is_leaf);
    if (query.roots.back().is(1)) return {Proof::proved};
    return in_the_original(
        decider_.remembered(std::to_string(work) + " " + query.key(),
                            [&] { return ask_z3(query.graph, query.roots, work, decider_.log_); }),
        query);
  }

  // The values of the claim's own variables, without those of what stood in for its nodes.
  Assignment of_variables(Assignment point) const {
    std::erase_if(point, [&](const auto& one) { return graph_[one.first].kind != Kind::variable; });
    return point;
  }

  // Where the facts are rarely true, a solver finds the first sample.
  bool has_no_point() {
    const Answer some =
        ask(with_the_facts(0), std::bind_front(is_a_product, std::cref(graph_)), decider_.work_);
    if (some.verdict != Proof::refuted) return some.verdict == Proof::proved;
    samples_.draw(1, of_variables(some.point));
    samples_.draw(kSamples);
    return false;
  }

  // A fact about other values would only slow the solver down.
  std::vector<Term> with_the_facts_about(std::vector<Term> truths, const Graph::IsLeaf& is_leaf) {
    std::set<Id> read;
    for (const Id id : graph_.cone(truths, is_leaf)) read.insert(id);
    for (const Term& fact : facts_) {
      const std::vector<Id> own = graph_.cone(fact, is_leaf);
      const bool is_about_them = std::ranges::any_of(
          own, [&](Id id) { return read.contains(id) && graph_[id].kind != Kind::constant; });
      const bool has_other_products = std::ranges::any_of(
          own, [&](Id id) { return is_a_product(graph_, id) && !read.contains(id); });
      if (is_about_them && !has_other_products) truths.insert(truths.begin(), fact);
    }
    return truths;
  }

  // First with each step as a free variable that both sides read, and then down to the products.
  bool prove(const Term& goal, unsigned work) {
    if (goal.is_constant()) return goal.is(1) || has_no_point();
    std::set<Id> shared;
    if (goal.kind() == Kind::equal) {
      for (const Id id : graph_.cone(goal.operand(0))) shared.insert(id);
      const std::vector<Id> right = graph_.cone(goal.operand(1));
      std::erase_if(shared,
                    [&](Id id) { return !steps_.contains(id) || !std::ranges::count(right, id); });
    }
    const Graph::IsLeaf is_product = std::bind_front(is_a_product, std::cref(graph_));
    const Graph::IsLeaf is_shared = [&](Id id) { return shared.contains(id) || is_product(id); };
    Answer answer = ask(with_the_facts_about({goal}, is_shared), is_shared, work);
    std::vector<Term> lemmas;
    for (const auto more : {lemmas_on_products, bounds_on_products}) {
      if (answer.verdict != Proof::refuted) break;
      lemmas = concatenate(std::move(lemmas), more(goal));
      answer = ask(with_the_facts_about(concatenate(lemmas, {goal}), is_product), is_product, work);
    }
    if (answer.verdict == Proof::refuted) suspects_.push_back(of_variables(answer.point));
    if (answer.verdict == Proof::unknown) ++undecided_;
    return answer.verdict == Proof::proved;
  }

  std::vector<Value> samples_of(Id id) const {
    std::vector<Value> values;
    for (const Point& point : samples_.points()) values.push_back(point[id]);
    return values;
  }

  bool are_equal(const Term& a, const Term& b) {
    return are_one_polynomial(a, b) || prove(equal(a, b), decider_.work_ / kStepsInABudget);
  }

  // The whole number by which each sample of the one is that of the other multiplied.
  std::optional<Value> ratio_of(Id multiple, Id base) const {
    std::optional<Value> ratio;
    for (const Point& point : samples_.points()) {
      if (!ratio && point[base] != 0) ratio = point[multiple] / point[base];
      const bool agrees = point[base] == 0 ? point[multiple] == 0
                                           : point[multiple] % point[base] == 0 &&
                                                 point[multiple] / point[base] == ratio;
      if (!agrees) return std::nullopt;
    }
    return ratio;
  }

  // A kernel may scale an operand up, or turn its sign, to suit an instruction.
  std::optional<Term> as_a_multiple(Id product, const Replacements& placed) {
    const Node own = graph_[product];
    for (const Id id : reference_) {
      for (std::size_t pairing = 0; pairing < 4 && is_a_product(graph_, id); ++pairing) {
        const Id scaled = own.of.at(pairing % 2);
        const Id base = graph_[id].of.at(pairing / 2);
        if (placed.at(own.of.at(1 - pairing % 2)).id() != graph_[id].of.at(1 - pairing / 2))
          continue;
        const std::optional<Value> ratio = ratio_of(scaled, base);
        if (ratio && undecided_ < kMostUndecidedSteps &&
            are_equal(placed.at(scaled), graph_.at(base) * *ratio))
          return graph_.at(id) * *ratio;
      }
    }
    return std::nullopt;
  }

  Term with_steps_in_place() {
    std::map<std::vector<Value>, Id> by_samples;
    Replacements placed;
    for (const Id id : reference_) {
      placed[id] = graph_.at(id);
      if (steps_.contains(id)) by_samples.emplace(samples_of(id), id);
    }
    for (const Id id : graph_.cone(goal_)) {
      if (placed.contains(id)) continue;
      Term& own = placed[id];
      own = graph_.remade(id, placed);
      if (is_a_product(graph_, id))
        own = as_a_multiple(id, placed).value_or(with_choices_outside(own));
      const auto found = by_samples.find(samples_of(id));
      if (found == by_samples.end() || own.is_constant() || undecided_ >= kMostUndecidedSteps)
        continue;
      if (are_equal(own, graph_.at(found->second))) own = graph_.at(found->second);
    }
    return goal_.is_constant() ? goal_ : placed.at(goal_.id());
  }

  // A flaw needs a few of the suspect's values, and the others may hide it.
  void look_around(const Assignment& suspect) {
    samples_.draw(kSamplesAroundASuspect, suspect);
    for (const auto& one : suspect) samples_.draw(kSamplesAroundASuspect, {one});
  }

  // With one operand of each product pinned, the solver's answer is a real point.
  void solve_near(const Assignment& suspect, const Term& goal, bool pins_the_multipliers) {
    if (samples_.counterexample() || goal.is_constant()) return;
    std::vector<Term> truths = with_the_facts(goal);
    Assignment pinned;
    for (const Id id : variables_to_pin(goal, pins_the_multipliers)) {
      // A round multiplier would hide a flaw in rounding.
      const auto uneven = std::ranges::max_element(samples_.points(), {}, [&](const Point& at) {
        return std::popcount(static_cast<std::uint64_t>(at[id] ^ at[id] >> 1));
      });
      if (!suspect.contains(id) && uneven == samples_.points().end()) return;
      pinned[id] = suspect.contains(id) ? suspect.at(id) : (*uneven)[id];
    }
    Replacements placed;
    for (const Id id : graph_.cone(truths))
      placed[id] = pinned.contains(id) ? pinned.at(id) : graph_.remade(id, placed);
    for (Term& truth : truths) truth = truth.is_constant() ? truth : placed.at(truth.id());
    Answer answer = ask(truths, {}, decider_.work_);
    answer.point.merge(pinned);
    if (answer.verdict == Proof::refuted) samples_.draw(1, answer.point);
  }

  Decider& decider_;
  Graph& graph_;
  std::vector<Term> facts_;
  std::vector<Id> reference_;
  Term goal_;
  std::set<Id> steps_;
  Samples samples_;
  std::vector<Assignment> suspects_;
  int undecided_ = 0;
};

Answer Decider::remembered(const std::string& key, const std::function<Answer()>& work_out) {
  std::unique_lock lock(mutex_);
  if (bytes_of_keys_ > kMostBytesOfKeys) {
    answers_.clear();
    bytes_of_keys_ = 0;
  }
  auto [found, is_new] = answers_.try_emplace(key);
  if (is_new) {
    found->second = std::async(std::launch::deferred, work_out);
    bytes_of_keys_ += key.size();
  }
  const std::shared_future<Answer> answer = found->second;
  lock.unlock();
  return answer.get();
}

Answer Decider::decide(const Graph& graph, const Claim& claim,
                       const std::unordered_set<Id>& steps) {
  if (claim.goal.is(1)) return {Proof::proved};
  std::vector<Term> roots = claim.facts;
  roots.insert(roots.end(), {claim.expected, claim.goal});
  Excerpt excerpt(graph, roots);
  if (excerpt.graph.size() > kMostNodesOfAClaim) return {Proof::unknown};
  std::set<Id> own_steps;
  for (const auto& [id, copy] : excerpt.copies()) {
    if (steps.contains(id) && !copy.is_constant()) own_steps.insert(copy.id());
  }
  std::string key = "claim " + excerpt.key();
  for (const Id id : own_steps) key += " " + std::to_string(id);
  return in_the_original(remembered(key, [&] { return Attempt(*this, excerpt, own_steps).run(); }),
                         excerpt);
}

}  // namespace assay::exact
