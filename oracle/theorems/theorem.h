#pragma once

#include "oracle/smt/solver.h"
#include "oracle/theorems/theorems.h"

namespace assay::smt {

// The proof of one theorem: assumptions, and claims that are assumed in turn once they are proved.
class Argument {
 public:
  Argument(std::string_view id, bool falsified, const QueryLog& log)
      : id_(id), falsified_(falsified), solver_(context_, kWork, log) {}

  std::string_view id() const { return id_; }
  z3::context& context() { return context_; }
  Solver& solver() { return solver_; }
  z3::expr integer(const char* name) { return context_.int_const(name); }
  z3::expr number(std::int64_t value) { return context_.int_val(value); }

  z3::expr between(const char* name, const z3::expr& low, const z3::expr& high) {
    given(low <= integer(name) && integer(name) <= high);
    return integer(name);
  }
  z3::expr between(const char* name, std::int64_t low, std::int64_t high) {
    return between(name, number(low), number(high));
  }

  z3::expr positive(const char* name) {
    given(integer(name) > 0);
    return integer(name);
  }

  // Names u floordiv c.
  z3::expr quotient(const char* name, const z3::expr& u, const z3::expr& c) {
    given(is_quotient(integer(name), u, c));
    return integer(name);
  }

  // 0, or 1 in the falsified version.
  int slip() const { return falsified_ ? 1 : 0; }

  void given(const z3::expr& fact) { solver_.assume(fact); }

  void claim(const z3::expr& fact) {
    if (verdict_ != Proof::proved) return;
    verdict_ = solver_.prove(fact, id_);
    given(fact);
  }

  // One claim about bit-vectors and floats, which is a finite problem and so needs no budget.
  void claim_of_floats(const z3::expr& fact) {
    verdict_ = solver_.prove_by_bit_blasting(fact, id_);
  }

  // Takes in the verdict on a part that was put to the solver directly.
  void conclude(Proof part) {
    if (verdict_ == Proof::proved || part == Proof::refuted) verdict_ = part;
  }

  Proof verdict() const { return verdict_; }

 private:
  static constexpr unsigned kWork = 20000000;

  std::string_view id_;
  bool falsified_;
  z3::context context_;
  Solver solver_;
  Proof verdict_ = Proof::proved;
};

struct Theorem {
  std::string id;
  std::string statement;
  std::function<void(Argument&)> argue;
};

std::vector<Theorem> affine_lemmas();
std::vector<Theorem> tensor_theorems();
std::vector<Theorem> sub_theorems();
std::vector<Theorem> width_theorems();
Theorem subtraction_theorem(std::string id, const FloatFormat& format, Rounding rounding);

}  // namespace assay::smt
