#include "oracle/layer/layer_prover.h"

#include <algorithm>

#include "oracle/layer/search.h"
#include "reference/core/concatenate.h"

namespace assay::layer {
namespace {

constexpr int kTriesNearAHint = 64;
constexpr int kBlindTries = 1000;
constexpr std::size_t kMostConditionsTurned = 24;
constexpr std::size_t kMostTurnings = 48;

}  // namespace

LayerProver::LayerProver(exact::Graph& graph, const Unknowns& unknowns, exact::Decider& decider)
    : graph_(graph),
      unknowns_(unknowns),
      decider_(decider),
      specification_(unknowns),
      folds_(graph, specification_.folds),
      facts_(concatenate(unknowns.relations, specification_.facts)) {
  for (const exact::Id id :
       graph_.variables_in(concatenate(unknowns.relations, unknowns.assumptions)))
    parameters_.insert(id);
  for (const auto& [name, terms] : unknowns.parameters) {
    for (const Term& term : terms) parameters_.insert(term.id());
  }
  for (const Term& step : specification_.steps) steps_.insert(folds_.in(step).id());
  std::unordered_set<exact::Id> listed;
  for (const Term& whole : facts_) {
    const Term truth = folds_.in(whole);
    if (truth.is_constant() || !listed.insert(truth.id()).second) continue;
    const Reading fact{truth, graph_.variables_in(truth)};
    const exact::Id last = std::ranges::max(fact.variables);
    for (const exact::Id id : fact.variables) {
      if (id == last || parameters_.contains(last)) by_variable_.emplace(id, fact);
    }
  }
  facts_ = concatenate(std::move(facts_), unknowns.assumptions);
}

// Those on the elements that the terms read, and on the parameters that all of these read.
std::vector<Term> LayerProver::facts_about(std::vector<Term> terms) const {
  std::vector<Term> facts = unknowns_.assumptions;
  std::vector<exact::Id> read = graph_.variables_in(concatenate(std::move(terms), facts));
  std::unordered_set<exact::Id> is_read(read.begin(), read.end());
  std::unordered_set<exact::Id> is_taken;
  for (std::size_t next = 0; next < read.size(); ++next) {
    const auto [first, last] = by_variable_.equal_range(read[next]);
    for (auto one = first; one != last; ++one) {
      const Reading& fact = one->second;
      const bool is_about_them = std::ranges::all_of(fact.variables, [&](exact::Id id) {
        return is_read.contains(id) || parameters_.contains(id);
      });
      if (!is_about_them || !is_taken.insert(fact.term.id()).second) continue;
      facts.push_back(fact.term);
      for (const exact::Id id : fact.variables) {
        if (is_read.insert(id).second) read.push_back(id);
      }
    }
  }
  return facts;
}

// An element of the reference that reads no other operands than the term does. Its steps help.
Term LayerProver::element_behind(const Term& term) {
  if (elements_.empty()) {
    for (const std::vector<Term>& output : specification_.outputs) {
      for (const Term& element : output) {
        const Term own = folds_.in(element);
        const std::vector<exact::Id> variables = graph_.variables_in(own);
        if (!variables.empty())
          elements_.emplace(std::ranges::max(variables), Reading{own, variables});
      }
    }
  }
  const std::vector<exact::Id> read = graph_.variables_in(term);
  for (const exact::Id variable : read) {
    const auto [first, last] = elements_.equal_range(variable);
    for (auto one = first; one != last; ++one) {
      const bool reads_no_other = std::ranges::all_of(one->second.variables, [&](exact::Id id) {
        return parameters_.contains(id) || std::ranges::count(read, id) > 0;
      });
      if (reads_no_other) return one->second.term;
    }
  }
  return 0;
}

exact::Answer LayerProver::ask(const Term& goal, const std::optional<Term>& expected) {
  const Term short_goal = folds_.in(goal);
  if (short_goal.is(1)) return {Proof::proved};
  const Term short_expected = expected ? folds_.in(*expected) : element_behind(short_goal);
  return decider_.decide(
      graph_, {facts_about({short_expected, short_goal}), short_goal, short_expected}, steps_);
}

bool LayerProver::is_vacuous() {
  return !unknowns_.assumptions.empty() && ask(0).verdict == Proof::proved;
}

Outcome LayerProver::decide(const Term& goal, const std::optional<Term>& expected) {
  const exact::Answer answer = ask(goal, expected);
  if (answer.verdict == Proof::proved) return {Proof::proved};
  Outcome outcome = search(goal, answer);
  if (outcome.verdict == Proof::refuted || answer.verdict == Proof::unknown || folds_.all().empty())
    return outcome;
  // The kernel reads the terms of a fold in a way of its own, so the fold's variable misled.
  const Term own = expected.value_or(0);
  const exact::Answer whole = decider_.decide(graph_, {facts_about({own, goal}), goal, own}, {});
  return whole.verdict == Proof::refuted ? search(goal, whole) : Outcome{whole.verdict};
}

// A flaw that no random point shows mostly lies behind a condition that none has turned, or
// behind several.
Outcome LayerProver::search(const Term& goal, const exact::Answer& first) {
  Search search(graph_, unknowns_, facts_, folds_, goal);
  std::optional<exact::Point> found;
  if (first.verdict == Proof::refuted) found = search.near(first.point, kTriesNearAHint);
  if (!found) found = search.near({}, kBlindTries);
  std::vector<Term> turnings;
  const auto turn_next = [&](const Term& turned) {
    std::size_t room = kMostConditionsTurned;
    for (const auto& [condition, value] : search.unvaried_conditions()) {
      const Term both = turned & !equal(condition, value);
      const bool is_an_equality = condition.kind() == exact::Kind::equal && value == 0;
      if (room == 0 || both.is_constant() || !(turned.is(1) || is_an_equality)) continue;
      turnings.push_back(both);
      --room;
    }
  };
  turn_next(1);
  for (std::size_t next = 0; !found && next < std::min(turnings.size(), kMostTurnings); ++next) {
    const Term wanted = turnings[next];
    exact::Answer turned = ask(!wanted);
    if (turned.verdict != Proof::refuted) continue;
    const std::vector<exact::Id> needed = graph_.variables_in(folds_.in(wanted));
    std::erase_if(turned.point,
                  [&](const auto& one) { return std::ranges::count(needed, one.first) == 0; });
    found = search.near(turned.point, kBlindTries / 4);
    turn_next(wanted);
  }
  return found ? Outcome{Proof::refuted, std::move(*found)} : Outcome{Proof::unknown};
}

}  // namespace assay::layer
