// The arithmetic of one element as data: a short list of operations, without branches or loops.
//
// A template over a word type would put every op in a header, and compile it again for each use. A
// list is read by code that is written once: the evaluator, the printers, the mutator and Z3.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/attributes.h"
#include "reference/core/element_type.h"
#include "reference/numeric/rounding.h"

namespace assay::frame {

// An integer, a truth as 0 or 1, or the bits of a float.
using Value = __int128;

// Both ends are included.
struct Interval {
  constexpr bool contains(const Interval& other) const {
    return low <= other.low && other.high <= high;
  }

  Value low = 0;
  Value high = 0;
};

// Integer operations are exact. The operands are a, b and c, in the order of Node::of.
// Readers test for ranges: what computes starts at `add`, and what computes with floats at `fadd`.
enum class Operation : std::uint8_t {
  constant,
  parameter,  // Program::parameters[source]
  element,    // of the input `source`; 0 where there is none
  inside,     // whether there is one
  term,       // the element of the input `source` in each term of a fold
  count,      // of the terms
  position,   // of each term among them

  sum,  // of a over the terms; floats are added to +0 in order
  greatest,

  step,  // a, under a name
  fits,  // a, which kernels keep in `type`

  add,
  subtract,
  multiply,
  bit_and,
  bit_or,
  shift_left,
  shift_right,
  less,
  equal,
  select,        // a ? b : c
  clamp,         // a within b and c, where c wins
  round_shift,   // a / 2^b
  round_divide,  // a / b, for a positive b
  wrap,          // a modulo the range of `type`
  bit_length,
  lookup,  // entry a of Program::tables[source]

  fadd,
  fsub,
  fmul,
  fdiv,
  fsqrt,
  fexp,        // of an f32, or of an f64 within 200 of 0
  library,     // the Function `source`, of an f32
  fremainder,  // of a / b rounded toward zero, which is exact
  fclamp,      // NaN passes through
  to_float,
  to_integer,  // saturates at 2^61 in size
  is_nan,
  is_infinite,
  is_zero,
};

// How a quotient becomes an integer.
enum class Rounds : std::uint8_t {
  ties_up,
  ties_away,
  ties_to_even,
  ties_down,
  ties_toward_zero,
  down,
  toward_zero,
};

// How often a value can change, from never to with each term of a fold.
enum class Scope : std::uint8_t { uniform, periodic, element, term };

using NodeId = int;
inline constexpr NodeId kNoNode = -1;
inline constexpr ElementType kExact = ElementType::signless(ElementType::kMaxWidth);

struct Node {
  bool is_fold() const { return operation == Operation::sum || operation == Operation::greatest; }
  bool calls_a_library() const {
    return operation == Operation::fexp || operation == Operation::library;
  }
  bool is_alias() const { return operation == Operation::step || operation == Operation::fits; }

  // Empty if it has no name.
  std::string label() const;

  Operation operation;
  std::array<NodeId, 3> of{kNoNode, kNoNode, kNoNode};
  ElementType type = kExact;
  Value value = 0;
  std::size_t source = 0;
  Rounds rounds = Rounds::ties_up;
  Rounding rounding = Rounding::to_nearest_even;  // of fsub
  bool flushes = false;                           // subnormal operands and results, to zero
  Scope scope = Scope::uniform;

  std::string_view name = {};
  std::string_view prefix = {};   // tells apart the steps of two calls of one function
  std::string_view formula = {};  // in words, where the operations are too many to print
};

// A number that is worked out once for a case, or once for each channel.
struct Known {
  std::int64_t at(std::size_t lane) const {
    return values[values.size() == 1 ? 0 : lane / stride % values.size()];
  }

  std::string_view name;
  Integers values;
  Interval range;          // in any case that takes these operations
  std::size_t stride = 1;  // how many neighbouring elements share a value
};

struct Program {
  // Its operands come before it.
  NodeId append(const Node& node, const std::array<NodeId, 3>& operands);
  NodeId append(const Node& node) { return append(node, node.of); }

  const Node& operator[](NodeId id) const { return nodes[id]; }
  NodeId size() const { return static_cast<NodeId>(nodes.size()); }

  // The node that a step or a `fits` stands for.
  NodeId behind(NodeId id) const;

  // Null if there is none.
  const Known* find_parameter(std::string_view name) const;

  // For each node, whether one of these depends on it. kNoNode is ignored.
  std::vector<bool> needed_by(const std::vector<NodeId>& roots) const;

  // Drops what the result and its freedoms do not need, and orders the rest by their use. C++
  // leaves the order in which operands are recorded to the compiler, and that must reach no case.
  void put_in_order();

  std::vector<Node> nodes;
  std::vector<Known> parameters;
  std::vector<std::span<const std::int32_t>> tables;
  std::vector<std::shared_ptr<const std::vector<std::int32_t>>> kept_tables;  // made for this case

  NodeId result = kNoNode;

  // Truths that leave the result free.
  NodeId poison = kNoNode;
  NodeId any_nan = kNoNode;
  NodeId either_sign = kNoNode;

  // A result that is right too. In an open program, so is everything between the two.
  NodeId alternative = kNoNode;
  // The order of its sums of floats is open, and so are fusing and a math library's last bit.
  bool is_open = false;
};

}  // namespace assay::frame
