#include "oracle/layer/search.h"

#include <algorithm>

#include "oracle/exact/samples.h"

namespace assay::layer {
namespace {

constexpr std::size_t kMostNodesEvaluated = 20'000'000;
constexpr int kLeastTries = 4;
constexpr std::size_t kMostElementsSteered = 256;
constexpr int kWidthOfABias = 32;
constexpr std::int64_t kLeastMultiplier = 1 << 30;
constexpr std::int64_t kGreatestMultiplier = INT32_MAX;

}  // namespace

Search::Search(exact::Graph& graph, const Unknowns& unknowns, std::vector<Term> facts,
               const FoldVariables& folds, const Term& goal)
    : graph_(graph),
      unknowns_(unknowns),
      facts_(std::move(facts)),
      folds_(folds),
      goal_(goal),
      own_cone_(graph.cone(goal)) {
  std::vector<Term> roots = facts_;
  roots.push_back(goal);
  for (const auto& [variable, fold] : folds.all()) roots.push_back(fold.term);
  whole_cone_ = graph.cone(roots);
  for (const std::vector<Term>& input : unknowns.inputs) {
    for (const Term& element : input) elements_.insert(element.id());
  }
  // A partial sum shares at least its bias with the folds that it leads to.
  const std::set<exact::Id> read(own_cone_.begin(), own_cone_.end());
  std::vector<const Fold*> with_its_bias;
  for (const auto& [variable, fold] : folds.all()) {
    if (read.contains(fold.term.id())) own_folds_.push_back(&fold);
    if (read.contains(fold.term.operand(1).id())) with_its_bias.push_back(&fold);
  }
  if (own_folds_.empty()) own_folds_ = with_its_bias;
  for (const auto& [name, terms] : unknowns.parameters) {
    for (const Term& term : terms) {
      if (!shift_of_multiplier(name).empty() && read.contains(term.id()))
        own_multipliers_.push_back(term.id());
    }
  }
}

void Search::set(const Term& variable, Value value) {
  if (variable.kind() == exact::Kind::variable)
    point_[variable.id()] = std::clamp(value, variable.range().low, variable.range().high);
}

// Mostly so that no value overflows, and few are clamped.
void Search::draw_parameters() {
  const bool is_unbounded = !random_.one_in(4);
  const std::int64_t usual_shift = -random_.between(1, random_.one_in(2) ? 4 : 22);
  for (const auto& [name, terms] : unknowns_.parameters) {
    for (const Term& term : terms) {
      Value value = exact::draw_from(random_, term.range());
      if (!shift_of_multiplier(name).empty()) {
        // Only a round one leads to ties.
        const std::int64_t zeros = random_.one_in(2) ? random_.between(0, 30) : 0;
        value = random_.between(kLeastMultiplier, kGreatestMultiplier) >> zeros << zeros;
      } else if (name.starts_with("input") && name.ends_with("shift")) {
        value = -random_.between(1, 4);
      } else if (name.find("shift") != std::string_view::npos) {
        value = usual_shift + (random_.one_in(8) ? 2 : 0);
      } else if (is_unbounded && name.starts_with("activation")) {
        value = name.ends_with("min") ? term.range().low : term.range().high;
      }
      set(term, value);
    }
  }
  for (const Term& truth : unknowns_.assumptions) {
    if (truth.kind() == exact::Kind::equal && truth.operand(1).is_constant())
      set(truth.operand(0), truth.operand(1).number());
  }
}

void Search::draw_elements() {
  for (const exact::Id id : own_cone_) {
    if (graph_[id].kind == exact::Kind::variable)
      point_[id] = exact::draw_from(random_, graph_[id].range);
  }
  draw_parameters();
  for (std::size_t i = 0; i < unknowns_.inputs.size(); ++i) {
    const std::vector<Term>& input = unknowns_.inputs[i];
    if (input.empty()) continue;
    const Term zero = unknowns_.zero_point_of_input(i).value_or(0);
    evaluate(graph_, graph_.cone(zero), point_);
    const std::uint64_t style = random_.below(6);
    const Interval range = input[0].range();
    const Value common = exact::draw_from(random_, range);
    const bool is_a_bias = !folds_.all().empty() && exact::width_of(range) >= kWidthOfABias;
    for (const Term& element : input) {
      if (style == 0 || is_a_bias) {
        set(element, value_at(point_, zero) + random_.between(-2, 2));
      } else {
        set(element, style == 1 ? common : exact::draw_from(random_, range));
      }
    }
  }
}

// The widest element goes first, so a bias does it alone.
void Search::steer(const Fold& fold, Value target, const exact::Assignment& hint) {
  const std::vector<exact::Id> cone = graph_.cone(fold.term);
  std::vector<Term> free;
  for (const exact::Id id : cone) {
    if (elements_.contains(id) && !hint.contains(id)) free.push_back(graph_.at(id));
  }
  if (fold.term.kind() == exact::Kind::max) {
    for (const Term& element : free) set(element, std::min(point_[element.id()], target));
    if (!free.empty()) set(random_.pick(free), target);
    return;
  }
  std::ranges::stable_sort(free, std::greater(), [](const Term& one) { return one.range().high; });
  free.resize(std::min(free.size(), kMostElementsSteered));
  const auto now = [&] {
    evaluate(graph_, cone, point_);
    return value_at(point_, fold.term);
  };
  for (const Term& element : free) {
    const Value before = now();
    if (before == target) return;
    const Value own = point_[element.id()];
    const int step = own == element.range().high ? -1 : 1;
    set(element, own + step);
    const Value slope = (now() - before) * step;
    set(element, slope == 0 ? own : own + (target - before) / slope);
  }
}

bool Search::is_a_counterexample() {
  evaluate(graph_, whole_cone_, point_);
  bool was_mended = false;
  for (const auto& [variable, fold] : folds_.all()) {
    const Value own = value_at(point_, fold.term);
    if (fold.range.contains({own, own})) continue;
    // Steering another element may have mended this one.
    evaluate(graph_, graph_.cone(fold.term), point_);
    steer(fold, std::clamp(value_at(point_, fold.term), fold.range.low, fold.range.high), {});
    was_mended = true;
  }
  if (was_mended) evaluate(graph_, whole_cone_, point_);
  if (std::ranges::any_of(facts_, [&](const Term& fact) { return value_at(point_, fact) == 0; }))
    return false;
  if (std::exchange(has_a_legal_point_, true)) {
    std::erase_if(unvaried_, [&](const auto& one) { return point_[one.first] != one.second; });
  } else {
    for (const exact::Id id : own_cone_) {
      if (has_operands(graph_[id].kind) && graph_.at(id).is_truth() && id != goal_.id())
        unvaried_[id] = point_[id];
    }
  }
  return value_at(point_, goal_) == 0;
}

// A small slip in an early step shows only if the result is about to round the other way. So a
// multiplier is moved to where one side of the goal takes a step.
bool Search::finds_one_at_an_edge(const exact::Assignment& hint) {
  if (goal_.kind() != exact::Kind::equal || own_multipliers_.empty()) return false;
  const exact::Id multiplier = random_.pick(own_multipliers_);
  if (hint.contains(multiplier)) return false;
  const auto result_at = [&](Value value) {
    point_[multiplier] = value;
    evaluate(graph_, own_cone_, point_);
    return value_at(point_, goal_.operand(0));
  };
  Value low = kLeastMultiplier;
  Value high = kGreatestMultiplier;
  const Value at_low = result_at(low);
  if (result_at(high) == at_low) return false;
  while (high - low > 1) {
    const Value middle = (low + high) / 2;
    (result_at(middle) == at_low ? low : high) = middle;
  }
  return std::ranges::any_of(std::array{low, high}, [&](Value value) {
    result_at(value);
    return value_at(point_, goal_) == 0 && is_a_counterexample();
  });
}

std::optional<exact::Point> Search::near(const exact::Assignment& hint, int most_tries) {
  point_.resize(graph_.size());
  has_a_legal_point_ = false;
  unvaried_.clear();
  const auto affordable = static_cast<int>(kMostNodesEvaluated / (whole_cone_.size() + 1));
  for (int tries = std::clamp(affordable, kLeastTries, most_tries); tries > 0; --tries) {
    draw_elements();
    bool is_steered = false;
    for (const auto& [id, value] : hint) point_[id] = value;
    for (const auto& [id, value] : hint) {
      if (const auto found = folds_.all().find(id); found != folds_.all().end()) {
        steer(found->second, value, hint);
        is_steered = true;
      }
    }
    if (!is_steered && !own_folds_.empty() && !random_.one_in(4)) {
      const Fold& fold = *random_.pick(own_folds_);
      steer(fold,
            random_.one_in(2) ? random_.between(-99, 99) : exact::draw_from(random_, fold.range),
            hint);
    }
    if (is_a_counterexample() || finds_one_at_an_edge(hint)) return point_;
  }
  return std::nullopt;
}

std::vector<std::pair<Term, Value>> Search::unvaried_conditions() const {
  std::vector<std::pair<Term, Value>> conditions;
  for (const auto& [id, value] : unvaried_) conditions.emplace_back(graph_.at(id), value);
  return conditions;
}

}  // namespace assay::layer
