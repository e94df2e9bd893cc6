// Exact integers as a graph in which equal terms are one node, and each node knows its range.
//
// The bit-vectors of reference/terms wrap at every step. A kernel's values mostly do not, and the
// range of a term shows that as the term is made. So a kernel and its reference often end as the
// same nodes, whatever widths the kernel has used on the way.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "reference/lane/program.h"

namespace assay::exact {

using frame::Interval;
using frame::Value;

// A truth is 0 or 1. The count of a shift is clamped to [0, kLongestShift].
enum class Kind : std::uint8_t {
  constant,
  variable,
  add,
  multiply,
  quotient,  // by a positive constant, rounded down
  shift_left,
  shift_right,  // rounds down
  bit_and,
  bit_or,
  bit_xor,
  wrap,  // to a signed integer of a constant width
  less,
  equal,
  max,
  min,
  select,
};

constexpr bool has_operands(Kind kind) { return kind != Kind::constant && kind != Kind::variable; }

inline constexpr int kLongestShift = 64;

using Id = std::int32_t;
inline constexpr Id kNoId = -1;

struct Node {
  Kind kind;
  std::array<Id, 3> of{kNoId, kNoId, kNoId};
  Interval range = {};
};

// Thrown for a graph of too many nodes, or a term whose range passes 2^126 in size.
struct TooLarge {};

class Graph;

// A constant needs no graph.
class Term {
 public:
  Term(Value number = 0) : number_(number) {}

  bool is_constant() const { return graph_ == nullptr; }
  Value number() const { return number_; }
  Graph* graph() const { return graph_; }
  Id id() const { return id_; }
  Kind kind() const;
  Interval range() const;
  Term operand(std::size_t position) const;

  bool is(const Term& other) const { return id_ == other.id_ && number_ == other.number_; }
  bool is_truth() const { return Interval{0, 1}.contains(range()); }

 private:
  friend class Graph;

  Value number_;
  Graph* graph_ = nullptr;
  Id id_ = kNoId;
};

// What each node has become.
using Replacements = std::unordered_map<Id, Term>;

class Graph {
 public:
  static constexpr std::size_t kMostNodes = 6'000'000;

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Term variable(const Interval& range);
  // The node as it stands, or a constant if its range leaves one value.
  Term node(Kind kind, const Term& a, const Term& b, const Term& c = 0);

  const Node& operator[](Id id) const { return nodes_[id]; }
  Term at(Id id);
  std::size_t size() const { return nodes_.size(); }
  // The node again, on what its operands have become. A variable stays itself.
  Term remade(Id id, const Replacements& placed);

  // The roots and all that they depend on, operands first. It does not look below a leaf.
  using IsLeaf = std::function<bool(Id)>;
  std::vector<Id> cone(std::span<const Term> roots, const IsLeaf& is_leaf = {}) const;
  std::vector<Id> cone(const Term& root, const IsLeaf& is_leaf = {}) const {
    return cone({&root, 1}, is_leaf);
  }
  std::vector<Id> variables_in(std::span<const Term> roots) const;
  std::vector<Id> variables_in(const Term& root) const { return variables_in({&root, 1}); }

 private:
  Id append(const Node& node);
  Id intern(const Node& node);
  Id id_of(const Term& term);
  Id& slot_for(const Node& node);

  std::vector<Node> nodes_;
  std::vector<Id> slots_ = std::vector<Id>(256, kNoId);
  mutable std::vector<std::uint32_t> visits_;
  mutable std::uint32_t visit_ = 0;
};

inline Kind Term::kind() const { return graph_ ? (*graph_)[id_].kind : Kind::constant; }
inline Interval Term::range() const {
  return graph_ ? (*graph_)[id_].range : Interval{number_, number_};
}
inline Term Term::operand(std::size_t position) const {
  return graph_->at((*graph_)[id_].of[position]);
}

// That operation, or a simpler term that always has its value.
Term make(Kind kind, const Term& a, const Term& b, const Term& c = 0);

inline Term operator+(const Term& a, const Term& b) { return make(Kind::add, a, b); }
inline Term operator*(const Term& a, const Term& b) { return make(Kind::multiply, a, b); }
inline Term operator-(const Term& a) { return a * -1; }
inline Term operator-(const Term& a, const Term& b) { return a + -b; }
inline Term operator<<(const Term& a, const Term& b) { return make(Kind::shift_left, a, b); }
inline Term operator>>(const Term& a, const Term& b) { return make(Kind::shift_right, a, b); }
inline Term operator&(const Term& a, const Term& b) { return make(Kind::bit_and, a, b); }
inline Term operator|(const Term& a, const Term& b) { return make(Kind::bit_or, a, b); }
inline Term operator^(const Term& a, const Term& b) { return make(Kind::bit_xor, a, b); }
inline Term operator!(const Term& truth) { return truth ^ 1; }
inline Term quotient(const Term& a, Value by) { return make(Kind::quotient, a, by); }
inline Term less(const Term& a, const Term& b) { return make(Kind::less, a, b); }
inline Term equal(const Term& a, const Term& b) { return make(Kind::equal, a, b); }
inline Term max(const Term& a, const Term& b) { return make(Kind::max, a, b); }
inline Term min(const Term& a, const Term& b) { return make(Kind::min, a, b); }
inline Term select(const Term& truth, const Term& if_true, const Term& if_false) {
  return make(Kind::select, truth, if_true, if_false);
}

constexpr Value power_of_two(int exponent) { return Value{1} << exponent; }
constexpr Interval signed_range(int width) {
  return {-power_of_two(width - 1), power_of_two(width - 1) - 1};
}
// The fewest bits that hold it with a sign.
int width_of(const Interval& range);

inline Term wrap(const Term& x, int width) { return make(Kind::wrap, x, width); }
inline Term low_bits(const Term& x, int width) { return x & (power_of_two(width) - 1); }
inline Term clamp(const Term& x, const Interval& to) { return min(max(x, to.low), to.high); }
inline Term lies_in(const Term& x, const Interval& range) {
  return !(less(x, range.low) | less(range.high, x));
}

// factor * base + constant. A constant has the base 0.
struct Linear {
  explicit Linear(const Term& term);

  Term base;
  Value factor = 1;
  Value constant = 0;
};

// Of the truth that is its first operand.
inline bool is_a_negation(const Term& truth) {
  return truth.kind() == Kind::bit_xor && truth.operand(1).is(1);
}

// Of two terms of which neither is a constant.
bool is_a_product(const Graph& graph, Id id);

// The node again, on what its operands have become, perhaps in another graph. It is no variable.
Term remake(Node node, const Replacements& placed);

}  // namespace assay::exact
