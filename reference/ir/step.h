// What an op's meaning is written in: the elements of its operands, and what running it may cause.
#pragma once

#include <map>
#include <memory>

#include "reference/core/text.h"
#include "reference/ir/literals.h"
#include "reference/terms/floats.h"

namespace assay::ir {

using terms::Term;

struct Element {
  Term bits;
  Term is_poison = 0;
  Term is_any_nan = 0;
  Term has_any_sign = 0;  // it is a zero, and the other zero is right too
  Term is_loose = 0;      // it follows from a choice that could have been made otherwise
  // From an affine op: its value before it is cut to the width of index. Else it is bare.
  Term exact = 0;
  // From a bitcast of a float that could be one of several: casting it back gives that again.
  std::shared_ptr<const std::pair<Element, Scalar>> cast_from = {};
};
using Elements = std::vector<Element>;

Element either(Term truth, const Element& if_true, const Element& if_false);

// Where MLIR's documents do not say what happens, and assay has chosen.
enum class OpenPoint {
  remainder_overflow,
  poison_divisor,
  broken_bound,
  conversion_range,
  missing_code,
  nan_bits,
  map_overflow,
};
std::string_view statement_of(OpenPoint point);

// The op is not one that the reference gives a meaning.
struct Unmodelled {
  std::string why;
};

// What the two sides of a proof share.
struct World {
  struct Choice {
    Term is_taken;
    Term other;
    unsigned licence;
  };

  // An i0 is one bit that is always 0.
  int width_of(Scalar type) const { return type.is_index() ? index_bits : std::max(type.width, 1); }

  terms::Graph graph = {};
  int index_bits = 64;
  // Every op treats all elements alike, so one element stands for each vector and tensor.
  bool is_uniform = false;
  // The original skips each rounding that `contract` lets it. These are their operands, by the
  // rounded value.
  bool contracts = false;
  std::map<terms::TermId, std::pair<Element, Scalar>> unrounded = {};
  // Where the result of a pass is free to give one of several values: by the usual one, and a tag.
  std::map<std::pair<terms::TermId, int>, Choice> choices = {};
};

enum class Side { original, result };

inline constexpr std::string_view kOutOfRange = "a position is out of range";

struct Hazard {
  Term holds;
  std::string_view what;
  const Operation* op;
};

struct Effects {
  Side side = Side::original;
  Term is_undefined = 0;
  Term may_be_undefined = 0;  // also in a region, or under another choice
  Term is_unvouched = 0;      // a choice was taken that no real machine need take
  std::vector<Hazard> hazards = {};
  std::map<OpenPoint, Term> open_points = {};
};

// One op at work.
class Step {
 public:
  Step(World& world, Effects& effects, const Operation& operation,
       std::vector<const Elements*> operands);

  const Operation& op;

  const Elements& operator[](std::size_t operand) const { return *operands_.at(operand); }
  std::size_t size() const { return operands_.size(); }
  const Type& type_of(std::size_t operand) const { return op.operands.at(operand).type; }
  const Type& result_type() const { return op.results.at(0).type; }
  std::size_t count_of(const Type& type) const { return world_.is_uniform ? 1 : type.count(); }
  bool is_uniform() const { return world_.is_uniform; }
  int width_of(Scalar type) const { return world_.width_of(type); }
  Term constant(Scalar type, const terms::Number& value) const;
  Term index(std::int64_t value) const { return world_.graph.small_constant(64, value); }
  Element poison(Scalar type) const { return {constant(type, 0), 1}; }

  // Throws Unmodelled unless it holds.
  void require(bool holds, std::string_view what) const;
  Integers integers(std::string_view property) const;
  std::int64_t choice_among(std::string_view property, std::size_t count) const;
  bool has(std::string_view flag) const;

  // `cause` is the element that the condition was worked out from.
  void undefined_if(Term holds, std::string_view what, const Element& cause);
  // Returns the truth, and notes that the choice at this point matters where it holds.
  Term open(OpenPoint point, Term holds);
  // An affine op promises that nothing overflows. The original is held to that promise, and the
  // result of a pass computes exactly.
  Term overflows_index(Term exact);

  // The element with its sign chosen, or also its NaN, for an op that can tell them apart.
  Element with_its_sign(Element x, Scalar type);
  Element with_its_bits(Element x, Scalar type);
  // The value, or under these flags some approximation of it.
  Term approximated(Term value, unsigned licence);
  // Under `contract`, a narrowing and the widening that undoes it may both be skipped.
  void note_rounding(Term rounded, const Element& from, Scalar type);
  std::optional<Element> before_rounding(Term rounded, Scalar type) const;

 private:
  const World::Choice* choice_at(Term usual, int tag, unsigned licence);

  World& world_;
  Effects& effects_;
  std::vector<const Elements*> operands_;
  Words flags_;
};

}  // namespace assay::ir
