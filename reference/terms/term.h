// Arithmetic on bit-vectors of any width, as a graph in which equal terms are one node.
//
// The programs of reference/lane compute with exact integers of at most 128 bits, one element at a
// time. MLIR's integers wrap, have any width, and move between elements, and a proof must see at
// once what two functions have in common. So they get terms of their own.
#pragma once

#include <gmpxx.h>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "reference/numeric/float_format.h"

namespace assay::terms {

// The bits of a term, read as unsigned.
using Number = mpz_class;

Number number_of(Bits bits);
Bits low_bits_of(const Number& number);
Number all_ones(int width);
Number as_signed(const Number& bits, int width);

// A quotient by 0 is 0, and so is a floor quotient by less. The remainder is then the dividend. A
// shift by the width or more shifts everything out. The provers test for ranges of kinds, so their
// order matters.
enum class Kind : std::uint8_t {
  constant,
  variable,
  add,
  subtract,
  multiply,
  unsigned_quotient,
  unsigned_remainder,
  signed_quotient,
  signed_remainder,
  floor_quotient,
  floor_remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  signed_shift_right,
  equal,
  unsigned_less,
  signed_less,
  select,
  zero_extend,
  sign_extend,
  extract,
  concatenate,
};

constexpr bool divides(Kind kind) {
  return kind >= Kind::unsigned_quotient && kind <= Kind::floor_remainder;
}

using TermId = std::int32_t;
inline constexpr TermId kNoTerm = -1;

struct Node {
  bool operator==(const Node&) const = default;

  Kind kind;
  int width;
  std::array<TermId, 3> of{kNoTerm, kNoTerm, kNoTerm};
  // The lowest bit of an extract, the bits of a constant of up to 64, or else a place in a table.
  std::uint64_t detail = 0;
};

class Graph;

// A truth is a term of one bit.
class Term {
 public:
  // A bare number takes the width of the term that it meets.
  Term(int number = 0) : id_(number) {}
  Term(Graph& graph, TermId id) : graph_(&graph), id_(id) {}

  bool is_bare() const { return graph_ == nullptr; }
  Graph& graph() const { return *graph_; }
  TermId id() const { return id_; }
  Node node() const;
  Kind kind() const { return node().kind; }
  int width() const { return node().width; }
  Term operand(std::size_t position) const { return {*graph_, node().of[position]}; }

  bool is_constant() const { return is_bare() || kind() == Kind::constant; }
  bool is_zero() const;
  bool is_all_ones() const;  // for a truth: whether it is the constant true
  bool is(Term other) const { return graph_ == other.graph_ && id_ == other.id_; }
  Number value() const;  // of a constant

  // A constant of its width.
  Term like(const Number& value) const;
  // Itself, or the constant if it is bare.
  Term in(Graph& graph, int width) const;

 private:
  Graph* graph_ = nullptr;
  TermId id_;
};

struct Variable {
  TermId id;
  const FloatFormat* format = nullptr;  // if it holds a float
  bool is_rare = false;                 // a truth that a counterexample should do without
};

class Graph {
 public:
  // Thrown for a node past either limit.
  struct TooLarge {};
  static constexpr std::size_t kMostNodes = 1 << 21;
  static constexpr int kMostBits = 1 << 14;

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // Modulo 2^width.
  Term constant(int width, const Number& value);
  Term small_constant(int width, std::int64_t value);
  Term variable(int width, const FloatFormat* format = nullptr, bool is_rare = false);

  // The node, or a simpler term that always has its value.
  Term make(Node node);

  const Node& operator[](TermId id) const { return nodes_[id]; }
  std::size_t size() const { return nodes_.size(); }
  Number value_of(const Node& constant) const;
  const Variable& variable_of(const Node& variable) const { return variables_[variable.detail]; }

  // All that these depend on, and they themselves. Operands come before their users.
  std::vector<TermId> cone(std::span<const Term> roots) const;
  std::vector<TermId> cone(Term root) const { return cone({&root, 1}); }

 private:
  struct Hash {
    std::size_t operator()(const Node& node) const;
  };

  Term intern(const Node& node);

  std::vector<Node> nodes_;
  std::unordered_map<Node, TermId, Hash> ids_;  // also of nodes that were simplified
  std::vector<Number> wide_constants_;
  std::map<Number, std::size_t> places_;
  std::vector<Variable> variables_;
  mutable std::vector<bool> is_marked_;
};

inline Node Term::node() const { return (*graph_)[id_]; }

// Both have one width, and at most one is bare.
Term binary(Kind kind, Term a, Term b);

inline Term operator+(Term a, Term b) { return binary(Kind::add, a, b); }
inline Term operator-(Term a, Term b) { return binary(Kind::subtract, a, b); }
inline Term operator-(Term a) { return 0 - a; }
inline Term operator*(Term a, Term b) { return binary(Kind::multiply, a, b); }
inline Term operator&(Term a, Term b) { return binary(Kind::bit_and, a, b); }
inline Term operator|(Term a, Term b) { return binary(Kind::bit_or, a, b); }
inline Term operator^(Term a, Term b) { return binary(Kind::bit_xor, a, b); }
inline Term operator~(Term a) { return a ^ -1; }
inline Term operator<<(Term a, Term b) { return binary(Kind::shift_left, a, b); }
inline Term operator>>(Term a, Term b) { return binary(Kind::shift_right, a, b); }
inline Term signed_shift_right(Term a, Term b) { return binary(Kind::signed_shift_right, a, b); }
inline Term operator/(Term a, Term b) { return binary(Kind::unsigned_quotient, a, b); }
inline Term operator%(Term a, Term b) { return binary(Kind::unsigned_remainder, a, b); }
inline Term signed_quotient(Term a, Term b) { return binary(Kind::signed_quotient, a, b); }
inline Term signed_remainder(Term a, Term b) { return binary(Kind::signed_remainder, a, b); }

// These take bare truths on both sides too.
Term operator!(Term truth);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
Term select(Term truth, Term if_true, Term if_false);

inline Term equal(Term a, Term b) { return binary(Kind::equal, a, b); }
inline Term differ(Term a, Term b) { return !equal(a, b); }
inline Term unsigned_less(Term a, Term b) { return binary(Kind::unsigned_less, a, b); }
inline Term signed_less(Term a, Term b) { return binary(Kind::signed_less, a, b); }

Term extract(Term x, int low, int width);
Term concatenate(Term high, Term low);
inline Term sign_of(Term x) { return extract(x, x.width() - 1, 1); }
inline Term is_negative(Term x) { return signed_less(x, 0); }
inline Term least_signed(Term like) { return like.like(Number(1) << (like.width() - 1)); }

// To more bits or to fewer.
Term resize_unsigned(Term x, int width);
Term resize_signed(Term x, int width);

// The fewest bits that its form shows to hold its signed value.
int signed_bits(Term x);

// On signed values of any two widths. The result is wide enough for nothing to wrap.
Term exact_sum(Term a, Term b);
Term exact_product(Term a, Term b);
Term exact_floor_quotient(Term a, Term b);
Term exact_floor_remainder(Term a, Term b);
Term exact_less(Term a, Term b);
Term exact_select(Term truth, Term if_true, Term if_false);
inline Term fits_signed(Term x, int width) {
  return equal(resize_signed(resize_signed(x, width), x.width()), x);
}

// The term with others in place of some that it depends on. It is itself never replaced.
using Replacements = std::unordered_map<TermId, Term>;
Term substitute(Term root, const Replacements& replacements);

}  // namespace assay::terms
