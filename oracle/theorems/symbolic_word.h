// An unbounded integer for the templates of reference/ to compute with, so that what is proved is
// the code that runs. It has no bitwise operations; using one is a link error.
#pragma once

#include "oracle/theorems/theorem.h"
#include "reference/numeric/word.h"

namespace assay::smt {

class Symbolic {
 public:
  // A word made from a number has nowhere else to get its context from.
  static inline thread_local Argument* argument = nullptr;

  explicit Symbolic(int value) : term(argument->number(value)) {}
  explicit Symbolic(z3::expr value) : term(std::move(value)) {}

  Symbolic operator+(const Symbolic& b) const { return Symbolic(term + b.term); }
  Symbolic operator-(const Symbolic& b) const { return Symbolic(term - b.term); }
  Symbolic operator*(const Symbolic& b) const { return Symbolic(term * b.term); }
  Symbolic operator<<(const Symbolic& b) const { return Symbolic(term * b.power()); }
  Symbolic operator>>(const Symbolic& b) const { return Symbolic(term / b.power()); }
  Symbolic operator&(const Symbolic& b) const;
  Symbolic operator|(const Symbolic& b) const;
  Symbolic operator^(const Symbolic& b) const;
  z3::expr operator<(const Symbolic& b) const { return term < b.term; }
  z3::expr operator==(const Symbolic& b) const { return term == b.term; }
  z3::expr operator!=(const Symbolic& b) const { return term != b.term; }

  // C++ truncates where this floors, so it first proves that the two are the same here.
  Symbolic operator/(const Symbolic& b) const {
    argument->claim(term >= 0 && b.term > 0);
    const z3::expr q(term.ctx(), Z3_mk_fresh_const(term.ctx(), "q", term.get_sort()));
    argument->given(is_quotient(q, term, b.term));
    return Symbolic(q);
  }

  friend Symbolic select(const z3::expr& condition, const Symbolic& a, const Symbolic& b) {
    return Symbolic(z3::ite(condition, a.term, b.term));
  }

  z3::expr term;

 private:
  // Shift counts must be numbers; a proof goes through them one by one.
  z3::expr power() const {
    return argument->number(std::int64_t{1} << term.simplify().get_numeral_int());
  }
};

}  // namespace assay::smt
