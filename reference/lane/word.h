// What an op's arithmetic is written in. Computing with words records a Program.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "reference/lane/program.h"
#include "reference/numeric/elementary.h"

namespace assay::frame {

class Word {
 public:
  // A number joins a program when it meets a word that is in one.
  Word(std::int64_t number = 0) : number_(number) {}
  Word(Program& program, const Node& node) : program_(&program), id_(program.append(node)) {}

  static Word at(Program& program, NodeId id);

  Program* program() const { return program_; }
  NodeId id_in(Program& program) const;
  ElementType type() const { return program_ ? (*program_)[id_].type : kExact; }

 private:
  Program* program_ = nullptr;
  NodeId id_ = kNoNode;
  std::int64_t number_ = 0;
};

// Each call needs at least one word that is not a bare number.
Word operator+(Word a, Word b);
Word operator-(Word a, Word b);
Word operator-(Word a);
Word operator*(Word a, Word b);
Word operator&(Word a, Word b);
Word operator|(Word a, Word b);
Word operator<<(Word a, Word b);
Word operator>>(Word a, Word b);  // rounds down

Word operator<(Word a, Word b);
Word operator==(Word a, Word b);
Word operator!=(Word a, Word b);
Word operator!(Word truth);
Word operator&&(Word a, Word b);
Word operator||(Word a, Word b);
Word select(Word truth, Word if_true, Word if_false);

Word max(Word a, Word b);
Word min(Word a, Word b);
inline Word magnitude(Word a) { return max(a, -a); }

struct Bounds {
  Word low;
  Word high;
};

// Of integers or of floats.
Word clamp(Word x, Word low, Word high);
inline Word clamp(Word x, const Bounds& bounds) { return clamp(x, bounds.low, bounds.high); }

Word round_shift(Word x, Word by, Rounds rounds);
Word round_divide(Word x, Word by, Rounds rounds);
inline Word shift_half_up(Word x, Word by) { return round_shift(x, by, Rounds::ties_up); }
inline Word rounding_shift(Word x, Word by) { return round_shift(x, by, Rounds::ties_away); }

Word wrap(Word x, ElementType type);
Word saturate(Word x, ElementType type);

// x itself. It says that kernels keep x in this type, so a case in which it does not fit overflows.
Word fits(Word x, ElementType type = kI32);

Word bit_length(Word x);

// The table must outlive the program. An index outside it takes the nearest entry.
Word lookup(std::span<const std::int32_t> table, Word index);
// A table that lives as long as the program of this word.
std::span<const std::int32_t> kept_with(Word any, std::vector<std::int32_t> table);

// Floats are rounded to nearest, with ties to even.
Word fadd(Word a, Word b);
Word fsub(Word a, Word b, Rounding rounding = Rounding::to_nearest_even);
Word fmul(Word a, Word b);
Word fdiv(Word a, Word b);
Word fsqrt(Word x);
Word fexp(Word x);
Word library(Function function, Word x);
Word fremainder(Word a, Word b);
Word to_float(Word x, ElementType type);
Word to_integer(Word x, Rounds rounds);
Word is_nan(Word x);
Word is_infinite(Word x);
Word is_zero(Word x);
// The place of an f32 among all others, as an integer. Both zeros have the place 0.
Word ordinal(Word x);
// Whether an f32 is below 0, which neither -0 nor a NaN is.
inline Word is_below_zero(Word x) { return ordinal(x) < 0 && !is_nan(x); }

// Folds over the terms that the op's pattern gives an element. Floats must be f32.
Word sum(Word each);
Word greatest(Word each);

// Names a value for traces, faults and the manual.
Word step(std::string_view name, Word x, std::string_view formula = {});
Word step_of(std::string_view prefix, std::string_view name, Word x);

// Names a rounding that was just recorded, for its traits and for the family of its ties.
Word called(std::string_view whose, std::string_view what, Word rounding);

}  // namespace assay::frame
