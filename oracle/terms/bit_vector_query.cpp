#include <stdexcept>

#include "oracle/terms/queries.h"

namespace assay::terms {
namespace {

z3::expr as_bit(const z3::expr& truth) {
  return z3::ite(truth, truth.ctx().bv_val(1, 1), truth.ctx().bv_val(0, 1));
}

z3::expr floor_quotient_of(const z3::expr& a, const z3::expr& b) {
  const z3::expr sign = z3::ashr(a, static_cast<int>(a.get_sort().bv_size()) - 1);
  return z3::udiv(a ^ sign, b) ^ sign;
}

z3::expr bit_vector_of(const Node& node, const z3::expr& a, const z3::expr& b, const z3::expr& c) {
  using enum Kind;
  const z3::expr zero = a.ctx().bv_val(0, node.width);
  const auto width = static_cast<unsigned>(node.width);
  const auto low = static_cast<unsigned>(node.detail);
  switch (node.kind) {
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return a * b;
    case unsigned_quotient: return z3::ite(b == zero, zero, z3::udiv(a, b));
    case unsigned_remainder: return z3::ite(b == zero, a, z3::urem(a, b));
    case signed_quotient: return z3::ite(b == zero, zero, a / b);
    case signed_remainder: return z3::ite(b == zero, a, z3::srem(a, b));
    case floor_quotient: return z3::ite(b <= zero, zero, floor_quotient_of(a, b));
    case floor_remainder: return z3::ite(b <= zero, a, z3::smod(a, b));
    case bit_and: return a & b;
    case bit_or: return a | b;
    case bit_xor: return a ^ b;
    case shift_left: return z3::shl(a, b);
    case shift_right: return z3::lshr(a, b);
    case signed_shift_right: return z3::ashr(a, b);
    case equal: return as_bit(a == b);
    case unsigned_less: return as_bit(z3::ult(a, b));
    case signed_less: return as_bit(a < b);
    case select: return z3::ite(a == 1, b, c);
    case zero_extend: return z3::zext(a, width - a.get_sort().bv_size());
    case sign_extend: return z3::sext(a, width - a.get_sort().bv_size());
    case extract: return a.extract(low + width - 1, low);
    case concatenate: return z3::concat(a, b);
    case constant:
    case variable: break;
  }
  throw std::logic_error("a leaf has no operation");
}

// Z3 does not count the work of building it.
std::uint64_t gates_in(const Graph& graph, const std::vector<TermId>& cone) {
  std::uint64_t gates = 0;
  for (const TermId id : cone) {
    const std::uint64_t width = graph[id].width;
    gates += graph[id].kind == Kind::multiply || divides(graph[id].kind) ? width * width : width;
  }
  return gates;
}

}  // namespace

Answer ask_in_bit_vectors(z3::context& context, smt::Solver& solver, Term claim) {
  const Graph& graph = claim.graph();
  const std::vector<TermId> cone = graph.cone(claim);
  if (gates_in(graph, cone) > solver.work() / 32) return {Proof::unknown, kByZ3};
  std::map<TermId, z3::expr> vectors;
  for (const TermId id : cone) {
    const Node& node = graph[id];
    const auto operand = [&](int k) { return vectors.at(node.of[node.of[k] == kNoTerm ? 0 : k]); };
    if (node.kind == Kind::constant) {
      vectors.emplace(id, context.bv_val(graph.value_of(node).get_str().c_str(), node.width));
    } else if (node.kind == Kind::variable) {
      vectors.emplace(id,
                      context.bv_const(("v" + std::to_string(vectors.size())).c_str(), node.width));
    } else {
      vectors.emplace(id, bit_vector_of(node, operand(0), operand(1), operand(2)));
    }
  }
  Answer answer{solver.prove_by_sat(vectors.at(claim.id()) == 1, "bit-vectors"), kByZ3};
  for (const auto& [id, vector] : vectors) {
    if (answer.verdict == Proof::refuted && graph[id].kind == Kind::variable)
      answer.point[id] = number_in(solver, vector, graph[id].width);
  }
  return answer;
}

}  // namespace assay::terms
