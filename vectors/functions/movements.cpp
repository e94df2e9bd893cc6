// Draws the shapes and positions of the vector dialect's ops.
#include <algorithm>
#include <numeric>

#include "vectors/functions/draft.h"

namespace assay::ir {
namespace {

using Drawn = std::optional<Value>;

constexpr std::size_t kMostDrawnElements = 48;
constexpr std::size_t kMostDrawnRank = 4;

// The sizes of this many leading axes, drawn to go before a shape.
Shape with_axes_before(Random& random, const Shape& shape, std::size_t count) {
  Shape whole = small_shape(random, count);
  whole.insert(whole.end(), shape.begin(), shape.end());
  return whole;
}

bool is_small(const Shape& shape) {
  return element_count(shape) <= kMostDrawnElements && shape.size() <= kMostDrawnRank;
}

Shape tail_of(const Shape& shape, std::size_t start) {
  return {shape.begin() + static_cast<std::ptrdiff_t>(start), shape.end()};
}

Property position_in(Draft& draft, const Shape& shape, std::size_t axes,
                     std::vector<Value>& operands) {
  Integers position;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (draft.random.one_in(5)) {
      operands.push_back(draft.index_up_to(shape[axis] - 1));
      position.push_back(kDynamic);
    } else {
      position.push_back(draft.random.one_in(24) ? -1 : draft.random.between(0, shape[axis] - 1));
    }
  }
  return {"static_position", array_text(position)};
}

Drawn draw_extract(Draft& draft, const Value& main) {
  const Shape& shape = main.type.shape;
  const auto axes = static_cast<std::size_t>(
      draft.random.between(shape.empty() || draft.random.one_in(12) ? 0 : 1, std::ssize(shape)));
  std::vector operands{main};
  const Property position = position_in(draft, shape, axes, operands);
  return draft.add("vector.extract", operands, {Type::of(main.type.element, tail_of(shape, axes))},
                   {position})[0];
}

Drawn draw_insert(Draft& draft, const Value& main) {
  const Scalar element = main.type.element;
  const bool is_the_part =
      main.type.is_scalar() || (!main.type.shape.empty() && draft.random.one_in(2));
  const auto axes =
      static_cast<std::size_t>(is_the_part ? draft.random.between(1, 2)
                                           : draft.random.between(0, std::ssize(main.type.shape)));
  const Shape shape =
      is_the_part ? with_axes_before(draft.random, main.type.shape, axes) : main.type.shape;
  if (!is_small(shape)) return std::nullopt;
  const Type whole = Type::vector_of(element, shape);
  const Value other = draft.operand(is_the_part ? whole : Type::of(element, tail_of(shape, axes)));
  std::vector operands{is_the_part ? main : other, is_the_part ? other : main};
  const Property position = position_in(draft, shape, axes, operands);
  return draft.add("vector.insert", operands, {whole}, {position})[0];
}

Drawn draw_extract_slice(Draft& draft, const Value& main) {
  Shape shape = main.type.shape;
  if (shape.empty()) return std::nullopt;
  Integers offsets(draft.random.between(1, std::ssize(shape)));
  Integers sizes;
  for (std::size_t axis = 0; axis < offsets.size(); ++axis) {
    sizes.push_back(draft.random.between(1, shape[axis]));
    offsets[axis] = draft.random.between(0, shape[axis] - sizes[axis]);
    shape[axis] = sizes[axis];
  }
  return draft.add("vector.extract_strided_slice", {main},
                   {Type::vector_of(main.type.element, shape)},
                   {{"offsets", list_text(offsets)},
                    {"sizes", list_text(sizes)},
                    {"strides", list_text(Integers(sizes.size(), 1))}})[0];
}

Drawn draw_insert_slice(Draft& draft, const Value& main) {
  Random& random = draft.random;
  if (main.type.shape.empty()) return std::nullopt;
  const bool is_the_part = random.one_in(2);
  Shape part = main.type.shape;
  Shape whole = part;
  if (is_the_part) {
    for (std::int64_t& extent : whole) extent += random.pick({0, 0, 1, 2});
    whole = with_axes_before(random, whole, random.below(2));
  } else {
    part = tail_of(part, random.below(part.size()));
    for (std::int64_t& extent : part) extent = random.between(1, extent);
  }
  if (!is_small(whole)) return std::nullopt;
  Integers offsets;
  for (std::size_t axis = 0, lead = whole.size() - part.size(); axis < whole.size(); ++axis)
    offsets.push_back(random.between(0, whole[axis] - (axis < lead ? 1 : part[axis - lead])));
  const Value other = draft.operand(Type::vector_of(main.type.element, is_the_part ? whole : part));
  return draft.add(
      "vector.insert_strided_slice", {is_the_part ? main : other, is_the_part ? other : main},
      {Type::vector_of(main.type.element, whole)},
      {{"offsets", list_text(offsets)}, {"strides", list_text(Integers(part.size(), 1))}})[0];
}

Drawn draw_broadcast(Draft& draft, const Value& main) {
  Shape shape = main.type.shape;
  for (std::int64_t& extent : shape)
    extent = extent == 1 ? draft.random.pick({1, 2, 2, 3, 4}) : extent;
  const bool needs_an_axis =
      shape.empty() && (draft.mood().takes_only_arguments || !draft.random.one_in(8));
  shape =
      with_axes_before(draft.random, shape,
                       needs_an_axis ? draft.random.pick({1, 1, 2}) : draft.random.pick({0, 0, 1}));
  if (!is_small(shape)) return std::nullopt;
  return draft.add("vector.broadcast", {main}, {Type::vector_of(main.type.element, shape)})[0];
}

Drawn draw_shuffle(Draft& draft, const Value& main) {
  Random& random = draft.random;
  Shape shape = main.type.shape;
  if (!shape.empty() && random.one_in(2)) shape[0] = random.between(1, 3);
  std::vector operands{main, draft.operand(Type::vector_of(main.type.element, shape))};
  if (random.one_in(2)) std::swap(operands[0], operands[1]);
  const std::int64_t first_rows = shape.empty() ? 1 : operands[0].type.shape[0];
  const std::int64_t rows = first_rows + (shape.empty() ? 1 : operands[1].type.shape[0]);
  // Masks that take one operand whole, or both in turn, have rewrites of their own.
  const std::uint64_t kind = random.below(8);
  Integers mask(random.between(1, 4));
  if (kind < 3) mask.resize(std::array{first_rows, rows - first_rows, rows}.at(kind));
  for (std::int64_t i = 0; i < std::ssize(mask); ++i) {
    const std::array patterns{i, first_rows + i, std::min(i / 2 + i % 2 * first_rows, rows - 1)};
    mask[i] = kind < 3 && !random.one_in(8) ? patterns.at(kind) : random.between(-1, rows - 1);
  }
  shape.resize(std::max<std::size_t>(shape.size(), 1));
  shape[0] = std::ssize(mask);
  return draft.add("vector.shuffle", operands, {Type::vector_of(main.type.element, shape)},
                   {{"mask", array_text(mask)}})[0];
}

Drawn draw_interleave(Draft& draft, const Value& main) {
  Shape shape = main.type.shape.empty() ? Shape{1} : main.type.shape;
  shape.back() *= 2;
  return draft.add("vector.interleave", {main, draft.operand(main.type)},
                   {Type::vector_of(main.type.element, shape)})[0];
}

Drawn draw_shape_cast(Draft& draft, const Value& main) {
  const bool may_have_no_axis = main.type.count() == 1 && !draft.mood().takes_only_arguments;
  Shape shape(draft.random.between(may_have_no_axis ? 0 : 1, 3), 1);
  for (auto left = static_cast<std::int64_t>(main.type.count()), factor = std::int64_t{2};
       left > 1;) {
    if (left % factor != 0) {
      ++factor;
      continue;
    }
    shape[draft.random.below(shape.size())] *= factor;
    left /= factor;
  }
  return draft.add("vector.shape_cast", {main}, {Type::vector_of(main.type.element, shape)})[0];
}

Drawn draw_transpose(Draft& draft, const Value& main) {
  Integers order(main.type.shape.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = order.size(); i > 1; --i)
    std::swap(order[i - 1], order[draft.random.below(i)]);
  Shape shape;
  for (const std::int64_t axis : order) shape.push_back(main.type.shape[axis]);
  return draft.add("vector.transpose", {main}, {Type::vector_of(main.type.element, shape)},
                   {{"permutation", array_text(order)}})[0];
}

Drawn draw_from_elements(Draft& draft, const Value& main) {
  Random& random = draft.random;
  if (!main.type.is_scalar()) return std::nullopt;
  const Shape shape = small_shape(random, random.pick({1, 1, 2}));
  if (element_count(shape) > 8) return std::nullopt;
  std::vector<Value> operands;
  // Neighbours from one vector make a slice of it.
  const Operation latest = draft.operations().empty() ? Operation{} : draft.operations().back();
  const bool has_a_source = !latest.operands.empty() && latest.operands[0].type.is_vector() &&
                            latest.operands[0].type.element == main.type.element;
  const std::size_t start =
      has_a_source && random.one_in(2) ? random.below(latest.operands[0].type.count()) : 0;
  const std::uint64_t kind = draft.mood().takes_only_arguments ? 3 : random.below(4);
  for (std::size_t i = 0; i < element_count(shape); ++i) {
    if (kind < 2 && has_a_source) {
      const Value& source = latest.operands[0];
      const std::size_t lane = (start + i) % source.type.count();
      operands.push_back(
          latest.name == "vector.to_elements"
              ? latest.results[lane]
              : draft.add("vector.extract", {source}, {main.type},
                          {{"static_position", array_text(index_of(lane, source.type.shape))}})[0]);
    } else {
      operands.push_back(i == 0 || kind == 2 ? main : draft.operand(main.type));
    }
  }
  return draft.add("vector.from_elements", operands,
                   {Type::vector_of(main.type.element, shape)})[0];
}

Drawn draw_to_elements(Draft& draft, const Value& main) {
  if (main.type.count() > 8) return std::nullopt;
  return draft.random.pick(draft.add("vector.to_elements", {main},
                                     std::vector(main.type.count(), Type::of(main.type.element))));
}

Drawn draw_bitcast(Draft& draft, const Value& main) {
  const std::int64_t bits =
      main.type.element.width * (main.type.shape.empty() ? 1 : main.type.shape.back());
  for (int tries = 0; tries < 16 && !main.type.element.is_index(); ++tries) {
    const Scalar to = draft.random.one_in(3) ? any_float(draft.random) : any_integer(draft.random);
    Shape shape = main.type.shape;
    if (!shape.empty()) shape.back() = bits / to.width;
    if (!to.is_index() && bits % to.width == 0 && is_small(shape) &&
        (!shape.empty() || bits == to.width))
      return draft.add("vector.bitcast", {main}, {Type::vector_of(to, shape)})[0];
  }
  return std::nullopt;
}

Property any_kind(Random& random) {
  return {"kind", text("#vector.kind<", random.pick(kIntegerReductions), ">")};
}

Drawn draw_reduction(Draft& draft, const Value& main) {
  if (main.type.element.is_float() || main.type.shape.size() > 1) return std::nullopt;
  const Type result = Type::of(main.type.element);
  std::vector operands{main};
  if (draft.random.one_in(2)) operands.push_back(draft.operand(result));
  return draft.add("vector.reduction", operands, {result}, {any_kind(draft.random)})[0];
}

Drawn draw_multi_reduction(Draft& draft, const Value& main) {
  const Shape& shape = main.type.shape;
  if (main.type.element.is_float() || shape.empty()) return std::nullopt;
  Integers axes;
  Shape rest;
  for (std::size_t axis = 0, surely = draft.random.below(shape.size()); axis < shape.size();
       ++axis) {
    if (axis == surely || draft.random.one_in(3)) {
      axes.push_back(static_cast<std::int64_t>(axis));
    } else {
      rest.push_back(shape[axis]);
    }
  }
  const Value start = draft.operand(Type::of(main.type.element, rest));
  return draft.add("vector.multi_reduction", {main, start}, {start.type},
                   {any_kind(draft.random), {"reduction_dims", array_text(axes)}})[0];
}

struct Movement {
  std::string_view op;
  Drawn (*draw)(Draft& draft, const Value& main);
  bool takes_a_scalar = false;
};

constexpr std::array kMovements{Movement{"vector.extract", draw_extract},
                                Movement{"vector.insert", draw_insert, true},
                                Movement{"vector.extract_strided_slice", draw_extract_slice},
                                Movement{"vector.insert_strided_slice", draw_insert_slice},
                                Movement{"vector.broadcast", draw_broadcast, true},
                                Movement{"vector.shuffle", draw_shuffle},
                                Movement{"vector.interleave", draw_interleave},
                                Movement{"vector.shape_cast", draw_shape_cast},
                                Movement{"vector.transpose", draw_transpose},
                                Movement{"vector.from_elements", draw_from_elements, true},
                                Movement{"vector.to_elements", draw_to_elements},
                                Movement{"vector.bitcast", draw_bitcast},
                                Movement{"vector.reduction", draw_reduction},
                                Movement{"vector.multi_reduction", draw_multi_reduction}};

}  // namespace

std::optional<Value> apply_to_a_vector(Draft& draft, std::string_view op, const Value& main) {
  const Movement& movement =
      kMovements.at(std::ranges::find(kMovements, op, &Movement::op) - kMovements.begin());
  const bool is_taken = main.type.is_vector() ? is_small(main.type.shape)
                                              : main.type.is_scalar() && movement.takes_a_scalar;
  return is_taken ? movement.draw(draft, main) : std::nullopt;
}

}  // namespace assay::ir
