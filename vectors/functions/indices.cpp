// Draws the maps and bases of the affine dialect's ops.
#include <algorithm>

#include "reference/affine/print.h"
#include "vectors/functions/draft.h"

namespace assay::ir {
namespace {

using affine::Expr;
using affine::Kind;

const Type& index_type() {
  static const Type index = Type::of(Scalar::index());
  return index;
}

std::int64_t any_size(Random& random) { return random.pick({1, 2, 2, 3, 4, 4, 6, 8}); }

class ExpressionDraw {
 public:
  ExpressionDraw(Random& random, const affine::Map& space, bool may_be_semi_affine)
      : random_(random),
        space_(space),
        is_semi_affine_(may_be_semi_affine && space.symbols > 0 && random.one_in(2)) {}

  Expr any(int depth) {
    if (depth == 0)
      return random_.one_in(8) ? Expr(random_.between(-4, 8))
                               : space_.variable(random_.below(space_.variables()));
    // A part that comes twice is what most simplifications look for.
    if (!parts_.empty() && random_.one_in(5)) return random_.pick(parts_);
    const Kind kind =
        random_.pick({Kind::add, Kind::add, Kind::mul, Kind::floordiv, Kind::ceildiv, Kind::mod});
    const Expr lhs = any(depth - 1);
    if (kind == Kind::add) {
      const Expr rhs = random_.one_in(3) ? Expr(random_.between(-8, 8))
                                         : any(static_cast<int>(random_.below(depth)));
      return parts_.emplace_back(kind, lhs, random_.one_in(4) ? Expr(Kind::mul, rhs, -1) : rhs);
    }
    if (is_semi_affine_ && !random_.one_in(4)) return parts_.emplace_back(kind, lhs, symbolic());
    const std::int64_t size = any_size(random_);
    return parts_.emplace_back(kind, lhs, kind == Kind::mul && random_.one_in(3) ? -size : size);
  }

 private:
  Expr symbolic() {
    Expr symbol(Kind::symbol, static_cast<std::int64_t>(random_.below(space_.symbols)));
    if (!random_.one_in(5)) return symbol;
    const Kind kind = random_.pick({Kind::add, Kind::mul});
    return {kind, symbol, any_size(random_)};
  }

  Random& random_;
  const affine::Map& space_;
  bool is_semi_affine_;
  std::vector<Expr> parts_;
};

Value draw_map(Draft& draft, std::string_view op, const Value& main) {
  Random& random = draft.random;
  std::vector operands{main};
  for (int more = random.pick({0, 0, 1, 1, 2}); more > 0; --more)
    operands.push_back(draft.operand(index_type()));
  std::swap(operands[0], operands[random.below(operands.size())]);
  const std::size_t dims = random.below(operands.size() + 1);
  affine::Map map{dims, operands.size() - dims};
  ExpressionDraw draw(random, map, !draft.mood().has_wide_inputs());
  const bool has_one = op == "affine.apply";
  for (int results = has_one ? 1 : random.pick({1, 2, 2, 2, 3}); results > 0; --results)
    map.results.push_back(
        draw.any(has_one ? random.pick({1, 1, 2, 2, 3, 3}) : random.pick({0, 0, 1, 1, 2})));
  return draft.add(op, operands, {index_type()},
                   {{"map", text("affine_map<", to_text(map), ">")}})[0];
}

// The sizes of a basis, and the operands for those that are dynamic.
struct Basis {
  void add_any(Draft& draft) {
    const bool is_dynamic = draft.random.one_in(4) && !draft.mood().has_wide_inputs();
    sizes.push_back(is_dynamic ? kDynamic : any_size(draft.random));
    if (!is_dynamic) return;
    const bool is_constant = !draft.mood().takes_only_arguments && draft.random.one_in(3);
    operands.push_back(
        is_constant
            ? draft.constant(index_type(), {draft.random.one_in(8) ? 0 : any_size(draft.random)})
            : draft.input(index_type()));
  }

  Integers sizes;
  std::vector<Value> operands;
};

// Rewrites join the two ops where their bases have sizes in common.
Basis draw_basis(Draft& draft, std::size_t count, const Operation* earlier) {
  Basis own;
  const Integers sizes =
      earlier ? read_integers(*earlier->property("static_basis")).value() : Integers{};
  const std::size_t shared = sizes.empty() || draft.random.one_in(4)
                                 ? 0
                                 : std::min(count, sizes.size() - draft.random.below(2));
  while (own.sizes.size() + shared < count) own.add_any(draft);
  own.sizes.insert(own.sizes.end(), sizes.end() - static_cast<std::ptrdiff_t>(shared), sizes.end());
  const auto dynamic =
      std::count(sizes.end() - static_cast<std::ptrdiff_t>(shared), sizes.end(), kDynamic);
  if (dynamic > 0)
    own.operands.insert(own.operands.end(), earlier->operands.end() - dynamic,
                        earlier->operands.end());
  return own;
}

Value draw_digits(Draft& draft, std::string_view op, const Value& main) {
  Random& random = draft.random;
  const Operation latest = draft.operations().empty() ? Operation{} : draft.operations().back();
  const Operation* earlier = latest.property("static_basis") ? &latest : nullptr;
  const auto digits = static_cast<std::size_t>(random.pick({1, 2, 2, 2, 3, 3}));
  const Basis basis = draw_basis(draft, digits - random.below(2), earlier);
  std::vector operands{main};
  const Property sizes{"static_basis", array_text(basis.sizes)};
  if (op == "affine.delinearize_index") {
    operands.insert(operands.end(), basis.operands.begin(), basis.operands.end());
    return random.pick(draft.add(op, operands, std::vector(digits, index_type()), {sizes}));
  }
  if (earlier && earlier->results.size() > 1 && !random.one_in(4)) {
    operands.assign(earlier->results.end() -
                        static_cast<std::ptrdiff_t>(std::min(digits, earlier->results.size())),
                    earlier->results.end());
  }
  while (operands.size() < digits) {
    const Value other = draft.mood().takes_only_arguments || !random.one_in(3)
                            ? draft.input(index_type())
                            : draft.constant(index_type(), {random.between(0, 2)});
    operands.insert(random.one_in(2) ? operands.begin() : operands.end(), other);
  }
  const Integers segments{std::ssize(operands), std::ssize(basis.operands)};
  operands.insert(operands.end(), basis.operands.begin(), basis.operands.end());
  return draft.add(op, operands, {index_type()},
                   {{"disjoint", random.one_in(2) ? "true" : "false"},
                    {"operandSegmentSizes", array_text(segments, "i32")},
                    sizes})[0];
}

}  // namespace

std::optional<Value> apply_to_an_index(Draft& draft, std::string_view op, const Value& main) {
  if (main.type != index_type()) return std::nullopt;
  return op.ends_with("linearize_index") ? draw_digits(draft, op, main) : draw_map(draft, op, main);
}

}  // namespace assay::ir
