#include "oracle/exact/polynomial.h"

#include <algorithm>

#include "reference/random/random.h"

namespace assay::exact {
namespace {

// Coefficients wrap at 2^128, and no two terms differ by so much.
struct Monomial {
  std::array<Id, 3> factors{kNoId, kNoId, kNoId};  // falling
  Bits coefficient;
};
using Polynomial = std::vector<Monomial>;

class Expansion {
 public:
  explicit Expansion(std::optional<int> width) : width_(width) {}

  // Appends the term times the coefficient. False if its degree is too high, or it is too long.
  bool add(const Term& term, Bits coefficient, Polynomial& sum) {
    std::vector<std::pair<Term, Bits>> waiting{{term, coefficient}};
    while (!waiting.empty()) {
      const auto [x, times] = waiting.back();
      waiting.pop_back();
      if (--steps_left_ < 0) return false;
      if (x.is_constant()) {
        sum.push_back({.coefficient = times * x.number()});
      } else if (x.kind() == Kind::add) {
        waiting.emplace_back(x.operand(0), times);
        waiting.emplace_back(x.operand(1), times);
      } else if (x.kind() == Kind::wrap && width_ && x.operand(1).number() >= *width_) {
        waiting.emplace_back(x.operand(0), times);
      } else if (x.kind() != Kind::multiply) {
        sum.push_back({{x.id(), kNoId, kNoId}, times});
      } else if (x.operand(1).is_constant()) {
        waiting.emplace_back(x.operand(0), times * x.operand(1).number());
      } else if (!add_product(x, times, sum)) {
        return false;
      }
    }
    return true;
  }

 private:
  static constexpr int kDeepestProduct = 8;

  bool add_product(const Term& product, Bits times, Polynomial& sum) {
    Polynomial left;
    Polynomial right;
    if (++depth_ > kDeepestProduct || !add(product.operand(0), times, left) ||
        !add(product.operand(1), 1, right))
      return false;
    --depth_;
    steps_left_ -= std::ssize(left) * std::ssize(right);
    if (steps_left_ < 0) return false;
    for (const Monomial& a : left) {
      for (const Monomial& b : right) {
        std::array<Id, 6> all{};
        std::ranges::merge(a.factors, b.factors, all.begin(), std::greater());
        if (all[3] != kNoId) return false;
        sum.push_back({{all[0], all[1], all[2]}, a.coefficient * b.coefficient});
      }
    }
    return true;
  }

  std::optional<int> width_;
  std::int64_t steps_left_ = 1 << 22;
  int depth_ = 0;
};

}  // namespace

bool are_one_polynomial(const Term& a, const Term& b, std::optional<int> width) {
  if (a.is(b)) return true;
  Polynomial difference;
  Expansion expansion(width);
  if (!expansion.add(a, 1, difference) || !expansion.add(b, ~Bits{0}, difference)) return false;
  std::ranges::sort(difference, {}, &Monomial::factors);
  const Bits mask = width ? (Bits{1} << *width) - 1 : ~Bits{0};
  Bits total = 0;
  for (std::size_t i = 0; i < difference.size(); ++i) {
    total += difference[i].coefficient;
    const bool is_last =
        i + 1 == difference.size() || difference[i + 1].factors != difference[i].factors;
    if (is_last && (total & mask) != 0) return false;
  }
  return true;
}

std::uint32_t Fingerprints::of(const Term& term) {
  if (term.is_constant()) return static_cast<std::uint32_t>(term.number());
  const Graph& graph = *term.graph();
  for (auto id = static_cast<Id>(known_.size()); id <= term.id(); ++id) {
    const auto [kind, of, range] = graph[id];
    if (kind == Kind::constant) {
      known_.push_back(static_cast<std::uint32_t>(range.low));
    } else if (kind == Kind::add) {
      known_.push_back(known_[of[0]] + known_[of[1]]);
    } else if (kind == Kind::multiply) {
      known_.push_back(known_[of[0]] * known_[of[1]]);
    } else if (kind == Kind::wrap && graph[of[1]].range.low >= 32) {
      known_.push_back(known_[of[0]]);
    } else {
      known_.push_back(static_cast<std::uint32_t>(Random(id, "").next()) | 1);
    }
  }
  return known_[term.id()];
}

}  // namespace assay::exact
