#include "reference/affine/expr.h"

#include <algorithm>
#include <numeric>

namespace assay::affine {
namespace {

constexpr std::size_t kSaturatedSize = std::size_t{1} << 40;

std::uint64_t mixed(std::uint64_t a, std::uint64_t b) {
  return (a ^ (a >> 29) ^ b) * 0x9e3779b97f4a7c15 + 1;
}

std::uint64_t known_divisor_of(Kind kind, const Expr& lhs, const Expr& rhs) {
  const std::uint64_t left = lhs.known_divisor();
  const std::uint64_t right = rhs.known_divisor();
  if (kind == Kind::add || kind == Kind::mod) return std::gcd(left, right);
  if (kind == Kind::mul) {
    std::uint64_t product = 0;
    return __builtin_mul_overflow(left, right, &product) ? std::max(left, right) : product;
  }
  return rhs.is(Kind::constant) && right != 0 && left % right == 0 ? left / right : 1;
}

}  // namespace

Expr::Expr(Kind leaf, std::int64_t value_or_position) {
  const auto bits = static_cast<std::uint64_t>(value_or_position);
  const std::uint64_t magnitude = value_or_position < 0 ? 0 - bits : bits;
  node_ = std::make_shared<const Node>(Node{leaf,
                                            leaf == Kind::dim,
                                            value_or_position,
                                            1,
                                            1,
                                            leaf == Kind::constant ? magnitude : 1,
                                            mixed(mixed(bits, 0), static_cast<std::uint64_t>(leaf)),
                                            {},
                                            {}});
}

Expr::Expr(Kind binary, const Expr& lhs, const Expr& rhs)
    : node_(std::make_shared<const Node>(
          Node{binary, lhs.has_dims() || rhs.has_dims(), 0,
               std::min(lhs.size() + rhs.size() + 1, kSaturatedSize),
               std::max(lhs.depth(), rhs.depth()) + 1, known_divisor_of(binary, lhs, rhs),
               mixed(mixed(lhs.node_->hash, static_cast<std::uint64_t>(binary)), rhs.node_->hash),
               lhs, rhs})) {}

bool Expr::operator==(const Expr& other) const {
  if (node_ == other.node_) return true;
  if (node_->hash != other.node_->hash || kind() != other.kind()) return false;
  return is_leaf() ? value() == other.value() : lhs() == other.lhs() && rhs() == other.rhs();
}

bool is_pure(const Expr& expr) {
  return !expr.contains([](const Expr& e) {
    if (e.is_leaf() || e.is(Kind::add) || e.rhs().is(Kind::constant)) return false;
    return !e.is(Kind::mul) || !e.lhs().is(Kind::constant);
  });
}

Expr Map::variable(std::size_t column) const {
  return {column < dims ? Kind::dim : Kind::symbol,
          static_cast<std::int64_t>(column < dims ? column : column - dims)};
}

bool is_within_limits(const Map& map) {
  std::size_t nodes = 0;
  for (const Expr& result : map.results) {
    nodes += result.size();
    if (nodes > kMaxMapNodes || result.depth() > kMaxMapDepth) return false;
  }
  return true;
}

}  // namespace assay::affine
