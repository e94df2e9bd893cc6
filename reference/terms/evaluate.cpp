#include "reference/terms/evaluate.h"

#include <algorithm>
#include <stdexcept>

namespace assay::terms {
namespace {

template <typename W>
W ones(int width) {
  if constexpr (std::is_same_v<W, Number>) {
    return all_ones(width);
  } else {
    return ~W{0} >> (8 * static_cast<int>(sizeof(W)) - width);
  }
}

template <typename W>
unsigned count_of(const W& small) {
  if constexpr (std::is_same_v<W, Number>) {
    return static_cast<unsigned>(small.get_ui());
  } else {
    return static_cast<unsigned>(small);
  }
}

template <typename W>
W from_bits(Bits bits, int width) {
  if constexpr (std::is_same_v<W, Number>) {
    return as_signed(number_of(bits), 128) & all_ones(width);
  } else {
    return static_cast<W>(bits) & ones<W>(width);
  }
}

template <typename W>
W constant_as(const Graph& graph, const Node& node) {
  if constexpr (std::is_same_v<W, Number>) {
    return graph.value_of(node);
  } else {
    return node.width <= 64 ? node.detail : static_cast<W>(low_bits_of(graph.value_of(node)));
  }
}

// Two's complement at one width, on unsigned words.
template <typename W>
struct Signed {
  explicit Signed(int width) : mask(ones<W>(width)), sign(W(1) << (width - 1)) {}

  bool is_negative(const W& x) const { return x >= sign; }
  W negated_if(bool is_wanted, const W& x) const { return is_wanted ? W((W(0) - x) & mask) : x; }
  W magnitude(const W& x) const { return negated_if(is_negative(x), x); }
  W quotient(const W& a, const W& b) const {
    if (b == 0) return 0;
    return negated_if(is_negative(a) != is_negative(b), magnitude(a) / magnitude(b));
  }
  W floor_quotient(const W& a, const W& b) const {
    if (b == 0 || is_negative(b)) return 0;
    return is_negative(a) ? W(W(W(a ^ mask) / b) ^ mask) : W(a / b);
  }
  W rest(const W& a, const W& b, const W& quotient) const { return W(a - quotient * b) & mask; }
  W shifted_right(const W& a, const W& by, unsigned width) const {
    const unsigned count = by < width ? count_of(by) : width - 1;
    return is_negative(a) ? W(W(W(a ^ mask) >> count) ^ mask) : W(a >> count);
  }

  W mask;
  W sign;
};

template <typename W>
void compute(const Graph& graph, const Node& node, std::span<W> out, const W* a, const W* b,
             const W* c) {
  using enum Kind;
  const auto width = static_cast<unsigned>(node.width);
  const W mask = ones<W>(node.width);
  const Signed<W> in(graph[node.of[0]].width);
  const auto each = [&](const auto& rule) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = rule(a[i], b[i]);
  };
  using X = const W&;
  switch (node.kind) {
    case add: return each([=](X x, X y) -> W { return W(x + y) & mask; });
    case subtract: return each([=](X x, X y) -> W { return W(x - y) & mask; });
    case multiply: return each([=](X x, X y) -> W { return W(x * y) & mask; });
    case unsigned_quotient: return each([](X x, X y) { return y == 0 ? y : W(x / y); });
    case unsigned_remainder: return each([](X x, X y) { return y == 0 ? x : W(x % y); });
    case signed_quotient: return each([=](X x, X y) { return in.quotient(x, y); });
    case signed_remainder: return each([=](X x, X y) { return in.rest(x, y, in.quotient(x, y)); });
    case floor_quotient: return each([=](X x, X y) { return in.floor_quotient(x, y); });
    case floor_remainder:
      return each([=](X x, X y) { return in.rest(x, y, in.floor_quotient(x, y)); });
    case bit_and: return each([](X x, X y) -> W { return x & y; });
    case bit_or: return each([](X x, X y) -> W { return x | y; });
    case bit_xor: return each([](X x, X y) -> W { return x ^ y; });
    case shift_left:
      return each([=](X x, X y) { return y < width ? W(W(x << count_of(y)) & mask) : W(0); });
    case shift_right: return each([=](X x, X y) { return y < width ? W(x >> count_of(y)) : W(0); });
    case signed_shift_right: return each([=](X x, X y) { return in.shifted_right(x, y, width); });
    case equal: return each([](X x, X y) { return W(x == y); });
    case unsigned_less: return each([](X x, X y) { return W(x < y); });
    case signed_less: return each([=](X x, X y) { return W(W(x ^ in.sign) < W(y ^ in.sign)); });
    case select:
      for (std::size_t i = 0; i < out.size(); ++i) out[i] = a[i] != 0 ? b[i] : c[i];
      return;
    case zero_extend: return each([](X x, X) { return x; });
    case sign_extend: return each([=](X x, X) -> W { return W(W(x ^ in.sign) - in.sign) & mask; });
    case extract: return each([=, low = node.detail](X x, X) -> W { return W(x >> low) & mask; });
    case concatenate:
      return each([low = graph[node.of[1]].width](X x, X y) -> W { return W(x << low) | y; });
    case constant:
    case variable: break;
  }
  throw std::logic_error("a leaf has no operation");
}

// An absent operand stands for the first.
TermId operand_or_first(const Node& node, std::size_t position) {
  return node.of[node.of[position] == kNoTerm ? 0 : position];
}

template <typename W, typename ValueOf>
W compute_one(const Graph& graph, const Node& node, const ValueOf& value_of) {
  const std::array<W, 3> in{value_of(node.of[0]), value_of(operand_or_first(node, 1)),
                            value_of(operand_or_first(node, 2))};
  W out = 0;
  compute<W>(graph, node, {&out, 1}, in.data(), &in[1], &in[2]);
  return out;
}

}  // namespace

Term fold(Graph& graph, const Node& node) {
  if (node.width <= 64 && graph[node.of[0]].width <= 64) {
    const auto bits =
        compute_one<std::uint64_t>(graph, node, [&](TermId id) { return graph[id].detail; });
    return graph.small_constant(node.width, static_cast<std::int64_t>(bits));
  }
  return graph.constant(node.width, compute_one<Number>(graph, node, [&](TermId id) {
                          return graph.value_of(graph[id]);
                        }));
}

Number Valuation::operator()(Term term) {
  if (term.is_constant()) return term.value();
  const Graph& graph = term.graph();
  for (std::vector<TermId> wanted{term.id()}; !wanted.empty();) {
    const TermId id = wanted.back();
    const Node& node = graph[id];
    const std::size_t before = wanted.size();
    for (const TermId operand : node.of) {
      if (operand != kNoTerm && !known_.contains(id) && !known_.contains(operand))
        wanted.push_back(operand);
    }
    if (wanted.size() > before) continue;
    wanted.pop_back();
    if (known_.contains(id)) continue;
    Number value = node.kind == Kind::constant ? graph.value_of(node) : 0;
    if (node.of[0] != kNoTerm)
      value = compute_one<Number>(graph, node, [&](TermId operand) { return known_.at(operand); });
    known_.emplace(id, std::move(value));
  }
  return known_.at(term.id());
}

Trial::Trial(Term truth) : graph_(truth.graph()), cone_(graph_.cone(truth)) {
  for (const TermId id : cone_) {
    if (graph_[id].kind == Kind::variable) variables_.emplace_back(graph_, id);
    widest_ = std::max(widest_, graph_[id].width);
  }
}

std::uint64_t Trial::cost() const {
  if (widest_ > 128) return cone_.size() * (64 + widest_ / 8);
  return cone_.size() * (widest_ > 64 ? 3 : 1);
}

template <typename W>
std::optional<std::uint64_t> Trial::search(std::uint64_t count, const Points& points) const {
  constexpr std::uint64_t kMostValues = 1 << 18;
  const std::size_t block =
      std::min(count, std::clamp<std::uint64_t>(kMostValues / cone_.size(), 1, 128));
  std::vector<W> values(cone_.size() * block);
  std::vector<std::array<const W*, 3>> operands(cone_.size());
  for (std::size_t i = 0; i < cone_.size(); ++i) {
    const Node& node = graph_[cone_[i]];
    if (node.kind == Kind::constant)
      std::fill_n(&values[i * block], block, constant_as<W>(graph_, node));
    for (std::size_t k = 0; k < 3 && node.of[0] != kNoTerm; ++k) {
      const auto place = std::ranges::lower_bound(cone_, operand_or_first(node, k)) - cone_.begin();
      operands[i][k] = &values[place * block];
    }
  }
  std::vector<Bits> given(block);
  for (std::uint64_t first = 0; first < count; first += block) {
    const std::size_t size = std::min<std::uint64_t>(block, count - first);
    std::span<W> out;
    for (std::size_t i = 0, variable = 0; i < cone_.size(); ++i) {
      const Node& node = graph_[cone_[i]];
      out = {&values[i * block], size};
      if (node.kind == Kind::variable) {
        points(variable++, first, {given.data(), size});
        for (std::size_t k = 0; k < size; ++k) out[k] = from_bits<W>(given[k], node.width);
      } else if (node.kind != Kind::constant) {
        compute(graph_, node, out, operands[i][0], operands[i][1], operands[i][2]);
      }
    }
    if (const auto found = std::find(out.begin(), out.end(), 0); found != out.end())
      return first + (found - out.begin());
  }
  return std::nullopt;
}

std::optional<Assignment> Trial::first_where_false(std::uint64_t count,
                                                   const Points& points) const {
  std::optional<std::uint64_t> found;
  if (widest_ > 128) {
    found = search<Number>(count, points);
  } else {
    found = widest_ > 64 ? search<Bits>(count, points) : search<std::uint64_t>(count, points);
  }
  if (!found) return std::nullopt;
  Assignment point;
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    Bits bits = 0;
    points(i, *found, {&bits, 1});
    point[variables_[i].id()] = from_bits<Number>(bits, variables_[i].width());
  }
  return point;
}

}  // namespace assay::terms
