#include "oracle/exact/circuit.h"

#include <stdexcept>
#include <unordered_map>

#include "oracle/exact/meaning.h"
#include "oracle/lane/bit_vectors.h"
#include "oracle/smt/solver.h"

namespace assay::exact {
namespace {

using smt::resized;

// All of its bit-vectors are signed.
class Circuit {
 public:
  Circuit(z3::context& context, const Graph& graph)
      : definitions(context), context_(context), graph_(graph) {}

  void add(Id id) { wires_.emplace(id, resized(wire_for(id), width_of(graph_[id].range))); }

  z3::expr holds(const Term& truth) const {
    return truth.is_constant() ? context_.bool_val(!truth.is(0)) : wires_.at(truth.id()) != 0;
  }
  const z3::expr& operator[](Id id) const { return wires_.at(id); }

  z3::expr_vector definitions;

 private:
  z3::expr number(Value value, int width) const {
    const auto half = [&](Value bits) { return context_.bv_val(static_cast<uint64_t>(bits), 64); };
    return resized(z3::concat(half(value >> 64), half(value)), width).simplify();
  }

  z3::expr unknown_in(const Interval& range, Id id) {
    const int width = width_of(range);
    const z3::expr x = context_.bv_const(("v" + std::to_string(id)).c_str(), width);
    definitions.push_back(number(range.low, width) <= x && x <= number(range.high, width));
    return x;
  }

  // Its low bits, where it is not negative and within the limit.
  z3::expr count(Id id, int width) const {
    const Interval range = graph_[id].range;
    const int own = std::max(width_of(range), 8);
    z3::expr n = resized(wires_.at(id), own);
    if (range.low < 0) n = z3::ite(n < 0, number(0, own), n);
    if (range.high > kLongestShift) n = z3::ite(n > kLongestShift, number(kLongestShift, own), n);
    const int bits = std::max(width_of({0, count_of(range.high)}) - 1, 1);
    return z3::zext(n.extract(bits - 1, 0), width - bits);
  }

  z3::expr quotient_of(Id id, int width) {
    const Node& node = graph_[id];
    const z3::expr q = unknown_in(node.range, id);
    const z3::expr by = resized(wires_.at(node.of[1]), width);
    const z3::expr rest = resized(wires_.at(node.of[0]), width) - resized(q, width) * by;
    definitions.push_back(rest >= 0 && rest < by);
    return q;
  }

  z3::expr wire_for(Id id) {
    const Node& node = graph_[id];
    const int own = width_of(node.range);
    if (node.kind == Kind::constant) return number(node.range.low, own);
    if (node.kind == Kind::variable) return unknown_in(node.range, id);
    const int both =
        std::max(width_of(graph_[node.of[0]].range), width_of(graph_[node.of[1]].range));
    const auto at = [&](std::size_t k, int width) { return resized(wires_.at(node.of[k]), width); };
    const auto as_number = [&](const z3::expr& truth) {
      return z3::ite(truth, number(1, 2), number(0, 2));
    };
    const int shifted = std::max(node.kind == Kind::shift_left ? own : both, 8);
    switch (node.kind) {
      case Kind::add: return at(0, own) + at(1, own);
      case Kind::multiply: return at(0, own) * at(1, own);
      case Kind::quotient: return quotient_of(id, both + 2);
      case Kind::shift_left: return z3::shl(at(0, shifted), count(node.of[1], shifted));
      case Kind::shift_right: return z3::ashr(at(0, shifted), count(node.of[1], shifted));
      case Kind::bit_and: return at(0, own) & at(1, own);
      case Kind::bit_or: return at(0, own) | at(1, own);
      case Kind::bit_xor: return at(0, own) ^ at(1, own);
      case Kind::less: return as_number(at(0, both) < at(1, both));
      case Kind::equal: return as_number(at(0, both) == at(1, both));
      case Kind::max: return z3::ite(at(0, both) < at(1, both), at(1, both), at(0, both));
      case Kind::min: return z3::ite(at(0, both) < at(1, both), at(0, both), at(1, both));
      case Kind::select: return z3::ite(wires_.at(node.of[0]) != 0, at(1, own), at(2, own));
      case Kind::wrap: return at(0, own);
      case Kind::constant:
      case Kind::variable: break;
    }
    throw std::logic_error("a leaf has no operation");
  }

  z3::context& context_;
  const Graph& graph_;
  std::unordered_map<Id, z3::expr> wires_;
};

// Z3 does not count the work of building it.
std::uint64_t gates_of(const Graph& graph, const std::vector<Id>& cone) {
  std::uint64_t gates = 0;
  for (const Id id : cone) {
    const std::uint64_t width = width_of(graph[id].range);
    gates += graph[id].kind == Kind::multiply ? width * width : width;
  }
  return gates;
}

Value value_in(const smt::Solver& solver, const z3::expr& wire) {
  const z3::expr wide = resized(wire, 128);
  Bits bits = 0;
  for (unsigned low = 128; low > 0; low -= 32)
    bits =
        bits << 32 | static_cast<Bits>(*solver.value_of(wide.extract(low - 1, low - 32)).narrow());
  return static_cast<Value>(bits);
}

}  // namespace

Answer ask_z3(const Graph& graph, std::span<const Term> truths, unsigned work,
              const QueryLog& log) {
  const std::vector<Id> cone = graph.cone(truths);
  if (gates_of(graph, cone) > work / 32) return {Proof::unknown};
  // With a context of its own, the answer does not depend on what was asked before.
  z3::context context;
  smt::Solver solver(context, work, log);
  Circuit circuit(context, graph);
  for (const Id id : cone) circuit.add(id);
  for (const Term& fact : truths.first(truths.size() - 1))
    circuit.definitions.push_back(circuit.holds(fact));
  Answer answer{solver.prove_by_sat(
      z3::implies(z3::mk_and(circuit.definitions), circuit.holds(truths.back())), "kernel")};
  for (const Id id : cone) {
    if (answer.verdict == Proof::refuted && graph[id].kind == Kind::variable)
      answer.point[id] = value_in(solver, circuit[id]);
  }
  return answer;
}

}  // namespace assay::exact
