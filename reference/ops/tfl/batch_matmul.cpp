#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::batch_matmul {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word quantized(Lane& l) {
  const Word of_a = l.each(a) + l.offset("input_offset", a);
  const Word products = sum(of_a * (l.each(b) + l.offset("filter_offset", b)));
  const Rescaler r = l.multiplier({"multiplier", "shift"}, l.scale(a) * l.scale(b) / l.scale(y),
                                  RatioRule::f32_product);
  if (l.output_type() == kI16)
    return saturated_level(l, rescale_wide(step("A", fits(products, kWideSum)), r));
  return saturated_level(l, rescale(step("A", products), r));
}

Word real(Lane& l) { return step("sum", sum(fmul(l.each(a), l.each(b)))); }

// The matrices of an operand, as they are multiplied: after `adj_x` or `adj_y` has turned them.
struct Matrices {
  Matrices(const Case& c, const Input& x)
      : batch(c[x].shape().begin(), c[x].shape().end() - 2),
        is_turned(c.attributes.get<bool>(x.position == a.position ? "adj_x" : "adj_y")),
        rows(c[x].shape()[c[x].rank() - (is_turned ? 1 : 2)]),
        columns(c[x].shape()[c[x].rank() - (is_turned ? 2 : 1)]) {}

  std::int64_t lane(std::int64_t matrix, std::int64_t row, std::int64_t column) const {
    return matrix * rows * columns + (is_turned ? column * rows + row : row * columns + column);
  }

  Shape batch;
  bool is_turned;
  std::int64_t rows;
  std::int64_t columns;
};

std::int64_t depth(const Case& c) { return Matrices(c, a).columns; }

Reading reading(const Case& c) {
  const Matrices left(c, a);
  const Matrices right(c, b);
  const auto terms = [=](std::size_t input, const Index& at, Integers& out) {
    const Matrices& own = input == a.position ? left : right;
    const auto matrix =
        static_cast<std::int64_t>(broadcast_lane({at.begin(), at.end() - 2}, own.batch));
    for (std::int64_t k = 0; k < left.columns; ++k)
      out.push_back(input == a.position ? own.lane(matrix, at[at.size() - 2], k)
                                        : own.lane(matrix, k, at.back()));
  };
  return {
      .shape = concatenate(*broadcast_shape(left.batch, right.batch), {left.rows, right.columns}),
      .terms = terms,
      .most_terms = static_cast<std::size_t>(left.columns)};
}

std::string notation(const Case& c) {
  const auto named = [&](const Input& x) {
    return text(c[x].describe_type(), Matrices(c, x).is_turned ? " turned" : "");
  };
  return text(named(a), " times ", named(b));
}

void draw_right_operand(Random& random, Case& c) {
  Tensor& own = *c.inputs[a.position];
  if (own.size() == 0) give_shape(own, {0, 2});
  if (own.rank() < 2) give_shape(own, {1, static_cast<std::int64_t>(own.size())});
  c.attributes.set("adj_x", own.size() > 0 && random.one_in(3));
  c.attributes.set("adj_y", random.one_in(2));
  const Matrices left(c, a);
  const bool is_small = own.size() <= 2000;
  Shape shape = left.batch;
  for (std::int64_t& extent : shape) {
    if (extent == 1 && is_small && random.one_in(4))
      extent = 2;
    else if (random.one_in(3))
      extent = 1;
  }
  if (random.one_in(4))
    shape.erase(shape.begin(), shape.begin() + random.between(0, std::ssize(shape)));
  else if (is_small && shape.size() < 3 && random.one_in(6))
    shape.insert(shape.begin(), 2);
  const std::int64_t columns =
      is_small ? random.pick({1, 2, 3, 4, 5, 8, 9, 16, 17, 33}) : random.between(1, 3);
  shape.insert(shape.end(), {left.columns, columns});
  if (c.attributes.get<bool>("adj_y")) std::swap(shape.back(), shape[shape.size() - 2]);
  Tensor& other = c.inputs[b.position].emplace(drawn_like(random, own, shape));
  other.constant = random.one_in(2);
  if (!own.quantization) return;
  const std::int32_t zero_point = own.type() == kI8 && random.one_in(2)
                                      ? static_cast<std::int32_t>(random.between(-20, 20))
                                      : 0;
  other.quantization = Quantization::per_tensor(
      random.one_in(2) ? 0x1p-7F : static_cast<float>(random.between(500, 999)) / 100000,
      zero_point);
  spread_the_output(random, c, input_of(c, 0).scale * input_of(c, 1).scale,
                    usual_size(own) * usual_size(other) << assay::bit_length(left.columns) / 2);
}

constexpr Condition kRanks{"a and b have ranks from 2 to 5", [](const Case& c) {
                             return unless(std::min(c[a].rank(), c[b].rank()) >= 2 &&
                                               std::max(c[a].rank(), c[b].rank()) <= 5,
                                           "a is ", c[a].shape(), " and b is ", c[b].shape());
                           }};

constexpr Condition kShapesAgree{
    "The axes before the last two broadcast, and a matrix of a has as many columns as one of b has "
    "rows",
    [](const Case& c) {
      const Matrices left(c, a);
      const Matrices right(c, b);
      return unless(left.columns == right.rows && broadcast_shape(left.batch, right.batch),
                    notation(c));
    }};

constexpr Condition kHasDepth{
    .statement = "A matrix of a has at least one column",
    .check = [](const Case& c) { return unless(depth(c) > 0, notation(c)); },
    .spoil =
        [](Case& c) {
          for (std::optional<Tensor>& x : c.inputs) x = Tensor(x->type(), {0, 0}, x->quantization);
        }};

template <const Input& x>
bool is_turned(const Case& c) {
  return Matrices(c, x).is_turned;
}

}  // namespace

Op declare() {
  constexpr std::string_view kDepth = "The number of products in each sum";
  return {
      .name = "tfl.batch_matmul",
      .summary = "the products of two stacks of matrices, which broadcast: i8, i16, f32",
      .inputs = {a, b},
      .outputs = {y},
      .attributes = {{"adj_x", AttributeKind::boolean, false},
                     {"adj_y", AttributeKind::boolean, false}},
      .builtin = {{"BATCH_MATMUL",
                   126,
                   "BatchMatMulOptions",
                   101,
                   {{"adj_x"}, {"adj_y"}},
                   version_by_type<>}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kRanks},
                {"C3", kShapesAgree},
                {"U3", kHasDepth},
                {"U4", kFinite}},
      .pattern = indexed({reading, notation, draw_right_operand}),
      .forms = {{{q8, q8, q8}, quantized}, {{q16, q16, q16}, quantized}, {{f32, f32, f32}, real}},
      .caveats = {kOverflows},
      .features = {kRank,
                   kElements,
                   {"depth", kDepth, depth},
                   {"adj_x", "The attribute", number<is_turned<a>>},
                   {"adj_y", "The attribute", number<is_turned<b>>},
                   kLeastRatio<>,
                   kOverflow},
      .parameters = {{"adj_x", "The attribute", scalar<is_turned<a>>, Held::truth},
                     {"adj_y", "The attribute", scalar<is_turned<b>>, Held::truth},
                     {"input_offset", "Minus the zero point of a"},
                     {"filter_offset", "Minus the zero point of b"},
                     kOutputOffset,
                     {"multiplier", "The multiplier of sa sb / so"},
                     {"shift", kShiftMeaning},
                     {"depth", kDepth, scalar<depth>}}};
}

}  // namespace assay::tfl::batch_matmul
