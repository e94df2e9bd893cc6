#include "oracle/affine/question.h"

#include <algorithm>
#include <set>

#include "reference/random/random.h"

namespace assay::affine {
namespace {

constexpr int kSamples = 240;

std::vector<std::int64_t> constants_in(const Map& lhs, const Map& rhs) {
  std::set<std::int64_t> found{2};
  for (const Map* map : {&lhs, &rhs}) {
    for (const Expr& result : map->results) {
      result.contains([&](const Expr& e) {
        if (e.is(Kind::constant) && e.value() != INT64_MIN) found.insert(std::abs(e.value()));
        return false;
      });
    }
  }
  return {found.begin(), found.end()};
}

// Whether each constraint of one set is a true constant, or is also one of the other's.
bool has_constraints_among(const Map& set, const std::vector<Polynomial>& forms, const Map& other,
                           const std::vector<Polynomial>& other_forms) {
  for (std::size_t i = 0; i < forms.size(); ++i) {
    const std::optional<Integer> constant = constant_of(forms[i]);
    bool follows = constant && (set.is_equality[i] ? *constant == 0 : *constant >= 0);
    for (std::size_t j = 0; j < other_forms.size() && !follows; ++j)
      follows = forms[i] == other_forms[j] && set.is_equality[i] == other.is_equality[j];
    if (!follows) return false;
  }
  return true;
}

}  // namespace

Question::Question(const Map& left, const Map& right, bool records)
    : lhs(left), rhs(right), form(left, records) {
  for (const Expr& result : lhs.results) lhs_forms.push_back(form.of(result));
  for (const Expr& result : rhs.results) rhs_forms.push_back(form.of(result));
}

bool Question::has_empty_domain() const {
  return std::ranges::any_of(form.conditions(), [](const Polynomial& divisor) {
    return constant_of(divisor).has_value();
  });
}

bool Question::is_closed() const {
  if (!lhs.is_set) return lhs_forms == rhs_forms;
  return has_constraints_among(lhs, lhs_forms, rhs, rhs_forms) &&
         has_constraints_among(rhs, rhs_forms, lhs, lhs_forms);
}

bool Question::is_pure() const {
  const auto pure = [&](const Polynomial& polynomial) { return form.is_pure(polynomial); };
  if (!std::ranges::all_of(form.conditions(), pure)) return false;
  if (lhs.is_set)
    return std::ranges::all_of(lhs_forms, pure) && std::ranges::all_of(rhs_forms, pure);
  return std::ranges::equal(lhs_forms, rhs_forms, [&](const Polynomial& a, const Polynomial& b) {
    return pure(plus_multiple(a, -1, b));
  });
}

// The points grow as the series goes on, so that a witness is as small as it easily can be.
std::optional<Point> sample_for_difference(const Map& lhs, const Map& rhs) {
  Random random(0, "samples");
  std::vector<std::int64_t> constants;
  Point point(lhs.variables(), 1);
  for (int sample = 0; sample < (point.empty() ? 1 : kSamples); ++sample) {
    const auto left = evaluate(lhs, point);
    const auto right = left ? evaluate(rhs, point) : std::nullopt;
    if (right && left != right) return point;
    if (sample == kSamples / 3) constants = constants_in(lhs, rhs);
    for (std::size_t i = 0; i < point.size(); ++i) {
      const std::int64_t reach = 2 + sample / 3;
      point[i] = random.between(i < lhs.dims || sample % 4 == 3 ? -reach : 1, reach);
      if (constants.empty() || random.one_in(3)) continue;
      const Integer near = random.pick(constants);
      point[i] = near * random.pick({1, 1, 1, 2, -1});
      point[i] = point[i] + random.between(-1, 1);
    }
  }
  return std::nullopt;
}

}  // namespace assay::affine
