#include "reference/terms/term.h"

#include <algorithm>
#include <stdexcept>

#include "reference/terms/simplify.h"

namespace assay::terms {
namespace {

constexpr int kInlineBits = 64;

std::uint64_t inline_mask(int width) { return ~std::uint64_t{0} >> (kInlineBits - width); }

Term at_one_width(Kind kind, Term a, Term b, int width) {
  return binary(kind, resize_signed(a, width), resize_signed(b, width));
}

}  // namespace

Number number_of(Bits bits) {
  return (Number(static_cast<std::uint64_t>(bits >> 64)) << 64) + static_cast<std::uint64_t>(bits);
}

Bits low_bits_of(const Number& number) {
  return Bits{mpz_getlimbn(number.get_mpz_t(), 1)} << 64 | mpz_getlimbn(number.get_mpz_t(), 0);
}

Number all_ones(int width) { return (Number(1) << width) - 1; }

Number as_signed(const Number& bits, int width) {
  return (bits >> (width - 1)) == 0 ? bits : Number(bits - (Number(1) << width));
}

bool Term::is_zero() const {
  if (is_bare()) return id_ == 0;
  const Node own = node();
  return own.kind == Kind::constant && (own.width <= kInlineBits ? own.detail == 0 : value() == 0);
}

bool Term::is_all_ones() const {
  if (is_bare()) return id_ != 0;
  const Node own = node();
  if (own.kind != Kind::constant) return false;
  return own.width <= kInlineBits ? own.detail == inline_mask(own.width)
                                  : value() == all_ones(own.width);
}

Number Term::value() const { return is_bare() ? Number(id_) : graph_->value_of(node()); }

Term Term::like(const Number& value) const { return graph_->constant(width(), value); }

Term Term::in(Graph& graph, int width) const {
  return is_bare() ? graph.small_constant(width, id_) : *this;
}

std::size_t Graph::Hash::operator()(const Node& node) const {
  std::uint64_t hash = node.detail * 31 + static_cast<std::uint64_t>(node.kind);
  for (const int part : {node.width, node.of[0], node.of[1], node.of[2]})
    hash = (hash ^ static_cast<std::uint32_t>(part)) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

Term Graph::intern(const Node& node) {
  if (nodes_.size() >= kMostNodes || node.width > kMostBits) throw TooLarge{};
  const auto [entry, is_new] = ids_.try_emplace(node, static_cast<TermId>(nodes_.size()));
  if (is_new) nodes_.push_back(node);
  return {*this, entry->second};
}

Term Graph::constant(int width, const Number& value) {
  const Number bits = value & all_ones(width);
  if (width <= kInlineBits) return small_constant(width, static_cast<std::int64_t>(bits.get_ui()));
  const auto [place, is_new] = places_.try_emplace(bits, wide_constants_.size());
  if (is_new) wide_constants_.push_back(bits);
  return intern({.kind = Kind::constant, .width = width, .detail = place->second});
}

Term Graph::small_constant(int width, std::int64_t value) {
  if (width > kInlineBits) return constant(width, value);
  return intern({.kind = Kind::constant,
                 .width = width,
                 .detail = static_cast<std::uint64_t>(value) & inline_mask(width)});
}

Term Graph::variable(int width, const FloatFormat* format, bool is_rare) {
  const Term fresh = intern({.kind = Kind::variable, .width = width, .detail = variables_.size()});
  variables_.push_back({fresh.id(), format, is_rare});
  return fresh;
}

Term Graph::make(Node node) {
  order_operands(*this, node);
  if (const auto known = ids_.find(node); known != ids_.end()) return {*this, known->second};
  const std::optional<Term> simpler = simplify(*this, node);
  if (!simpler) return intern(node);
  ids_.emplace(node, simpler->id());
  return *simpler;
}

Number Graph::value_of(const Node& constant) const {
  return constant.width <= kInlineBits ? Number(constant.detail) : wide_constants_[constant.detail];
}

std::vector<TermId> Graph::cone(std::span<const Term> roots) const {
  is_marked_.resize(nodes_.size());
  std::vector<TermId> found;
  const auto reach = [&](TermId id) {
    if (id == kNoTerm || is_marked_[id]) return;
    is_marked_[id] = true;
    found.push_back(id);
  };
  for (const Term root : roots) reach(root.is_bare() ? kNoTerm : root.id());
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t next = 0; next < found.size(); ++next)
    std::ranges::for_each(nodes_[found[next]].of, reach);
  for (const TermId id : found) is_marked_[id] = false;
  std::ranges::sort(found);
  return found;
}

Term binary(Kind kind, Term a, Term b) {
  const Term known = a.is_bare() ? b : a;
  Graph& graph = known.graph();
  const int width = known.width();
  a = a.in(graph, width);
  b = b.in(graph, width);
  if (a.width() != b.width()) throw std::logic_error("terms of two widths");
  const bool compares =
      kind == Kind::equal || kind == Kind::unsigned_less || kind == Kind::signed_less;
  return graph.make({kind, compares ? 1 : width, {a.id(), b.id(), kNoTerm}});
}

Term operator!(Term truth) { return truth.is_bare() ? Term(truth.is_zero() ? 1 : 0) : ~truth; }

Term operator&&(Term a, Term b) {
  if (a.is_bare()) return a.is_zero() ? a : b;
  if (b.is_bare()) return b.is_zero() ? b : a;
  return a & b;
}

Term operator||(Term a, Term b) {
  if (a.is_bare()) return a.is_zero() ? b : a;
  if (b.is_bare()) return b.is_zero() ? a : b;
  return a | b;
}

Term select(Term truth, Term if_true, Term if_false) {
  const Term known = if_true.is_bare() ? if_false : if_true;
  if (known.is_bare()) return (truth && if_true) || (!truth && if_false);
  Graph& graph = known.graph();
  const int width = known.width();
  return graph.make(
      {Kind::select,
       width,
       {truth.in(graph, 1).id(), if_true.in(graph, width).id(), if_false.in(graph, width).id()}});
}

Term extract(Term x, int low, int width) {
  return x.graph().make(
      {Kind::extract, width, {x.id(), kNoTerm, kNoTerm}, static_cast<std::uint64_t>(low)});
}

Term concatenate(Term high, Term low) {
  return high.graph().make(
      {Kind::concatenate, high.width() + low.width(), {high.id(), low.id(), kNoTerm}});
}

Term resize_unsigned(Term x, int width) {
  if (width <= x.width()) return extract(x, 0, width);
  return x.graph().make({Kind::zero_extend, width, {x.id(), kNoTerm, kNoTerm}});
}

Term resize_signed(Term x, int width) {
  if (width <= x.width()) return extract(x, 0, width);
  return x.graph().make({Kind::sign_extend, width, {x.id(), kNoTerm, kNoTerm}});
}

int signed_bits(Term x) {
  if (x.kind() == Kind::sign_extend) return x.operand(0).width();
  if (x.kind() == Kind::zero_extend) return x.operand(0).width() + 1;
  if (x.kind() != Kind::constant) return x.width();
  const Number value = as_signed(x.value(), x.width());
  const Number magnitude = value < 0 ? Number(~value) : value;
  return magnitude == 0 ? 1 : static_cast<int>(mpz_sizeinbase(magnitude.get_mpz_t(), 2)) + 1;
}

Term exact_sum(Term a, Term b) {
  return at_one_width(Kind::add, a, b, std::max(signed_bits(a), signed_bits(b)) + 1);
}

Term exact_product(Term a, Term b) {
  return at_one_width(Kind::multiply, a, b, signed_bits(a) + signed_bits(b));
}

Term exact_floor_quotient(Term a, Term b) {
  return at_one_width(Kind::floor_quotient, a, b, std::max(signed_bits(a), signed_bits(b)));
}

Term exact_floor_remainder(Term a, Term b) {
  return at_one_width(Kind::floor_remainder, a, b, std::max(signed_bits(a), signed_bits(b)));
}

Term exact_less(Term a, Term b) {
  return at_one_width(Kind::signed_less, a, b, std::max(signed_bits(a), signed_bits(b)));
}

Term exact_select(Term truth, Term if_true, Term if_false) {
  const int width = std::max(signed_bits(if_true), signed_bits(if_false));
  const Term yes = resize_signed(if_true, width);
  return select(truth, yes, resize_signed(if_false, width));
}

Term substitute(Term root, const Replacements& replacements) {
  if (root.is_bare()) return root;
  Graph& graph = root.graph();
  std::unordered_map<TermId, TermId> changed;
  for (const TermId id : graph.cone(root)) {
    if (const auto given = replacements.find(id); given != replacements.end() && id != root.id()) {
      changed[id] = given->second.in(graph, graph[id].width).id();
      continue;
    }
    Node node = graph[id];
    for (TermId& operand : node.of) {
      if (const auto other = changed.find(operand); other != changed.end()) operand = other->second;
    }
    if (node != graph[id]) changed[id] = graph.make(node).id();
  }
  return changed.contains(root.id()) ? Term(graph, changed.at(root.id())) : root;
}

}  // namespace assay::terms
