// Decides whether a truth holds at every point, by the cheapest means that can.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "oracle/smt/query_log.h"
#include "reference/terms/evaluate.h"

namespace assay::terms {

inline constexpr std::string_view kBySimplifying = "simplification";
inline constexpr std::string_view kByEvaluating = "evaluation";
inline constexpr std::string_view kByZ3 = "Z3";

struct Answer {
  Proof verdict;
  std::string_view method;
  Assignment point = {};  // at which it is false, as evaluation has confirmed
};

// The goal must hold wherever the excuse does not.
struct Claim {
  Term whole() const { return excuse || goal; }

  Term excuse;
  Term goal;
};

// Without a solver, with a small share of the budget, or with all of it.
enum class Effort { evaluation, light, full };

// Of the truth that is its first operand.
inline bool is_a_negation(Term truth) {
  return truth.kind() == Kind::bit_xor && truth.operand(1).is_all_ones();
}

// The truths of which it is the disjunction.
std::vector<Term> alternatives_in(Term truth);

// It remembers claims of the same form, and keeps a solver. So use one for many, from one thread.
class Decider {
 public:
  // `work` is in Z3's resource units, for each query.
  explicit Decider(unsigned work, QueryLog log = {});
  ~Decider();
  Decider(const Decider&) = delete;
  Decider& operator=(const Decider&) = delete;

  // The claim may hold whatever values the `shared` terms have, and is then far easier.
  Answer decide(const Claim& claim, std::span<const Term> shared = {},
                Effort effort = Effort::full);

 private:
  struct Z3;

  Answer settle(Term truth, Effort effort);
  Answer work_out(Term truth, const Trial& trial, Effort effort);
  Answer ask_z3(Term truth, const Trial& trial, Effort effort);

  unsigned work_;
  QueryLog log_;
  std::unique_ptr<Z3> z3_;
  std::unordered_map<std::string, Answer> settled_;
  std::size_t settled_bytes_ = 0;
};

}  // namespace assay::terms
