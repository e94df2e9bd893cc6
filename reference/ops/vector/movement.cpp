// The ops that move a vector's elements, and change none.
#include <algorithm>
#include <numeric>

#include "reference/ir/definition.h"

namespace assay::ir {
namespace {

constexpr std::int64_t kPoisonPosition = -1;

// The first `count` operands and the result are vectors or scalars of one element type.
void check_moved(const Step& s, std::size_t count, std::size_t vector) {
  s.require(s.size() >= count && s.op.results.size() == 1, text(count, " operands and one result"));
  const auto is_alike = [&](const Value& one) {
    return one.type.container != Type::Container::tensor &&
           one.type.element == s.result_type().element;
  };
  s.require(std::all_of(s.op.operands.begin(),
                        s.op.operands.begin() + static_cast<std::ptrdiff_t>(count), is_alike) &&
                is_alike(s.op.results[0]) &&
                (vector < count ? s.type_of(vector) : s.result_type()).is_vector(),
            "vectors of one element type");
}

// The result, with source(index) in each place.
Results gathered(const Step& s, const std::function<Element(const Index&)>& source) {
  Elements elements;
  for_each_index(s.result_type().shape,
                 [&](std::size_t, const Index& at) { elements.push_back(source(at)); });
  return {elements};
}

// Which of the parts along the leading axes a position names.
struct Position {
  Position(Step& s, const Shape& shape, const Type& part, std::size_t first_operand) {
    const Integers numbers = s.integers("static_position");
    s.require(numbers.size() <= shape.size() &&
                  std::ranges::equal(std::span(shape).subspan(numbers.size()), part.shape) &&
                  part.is_scalar() == part.shape.empty() &&
                  first_operand + std::ranges::count(numbers, kDynamic) == s.size(),
              "a position that fits its types");
    for (const std::int64_t number : numbers) {
      const std::int64_t extent = shape[along.size()];
      leading.push_back(extent);
      if (number != kDynamic) {
        s.require(number >= kPoisonPosition && number < extent, "a position within the vector");
        along.push_back(s.constant(Scalar::index(), number));
      } else {
        s.require(s.type_of(first_operand).text == "index", "positions of type index");
        const Element& given = s[first_operand++][0];
        along.push_back(given.bits);
        is_loose = is_loose || given.is_loose;
        s.undefined_if(s.open(OpenPoint::poison_divisor, given.is_poison), "a position is poison",
                       given);
        s.undefined_if(unsigned_less(static_cast<int>(extent), given.bits + 1), kOutOfRange, given);
      }
      is_poison = is_poison || equal(along.back(), kPoisonPosition);
    }
  }

  Term names(const Index& part) const {
    Term holds = 1;
    for (std::size_t axis = 0; axis < part.size(); ++axis)
      holds = holds && equal(along[axis], static_cast<int>(part[axis]));
    return holds;
  }

  Results marked(Elements elements) const {
    for (Element& one : elements) {
      if (!is_poison.is_zero()) one.cast_from = nullptr;
      one.is_poison = one.is_poison || is_poison;
      one.is_loose = one.is_loose || is_loose;
    }
    return {elements};
  }

  Shape leading;
  std::vector<Term> along;
  Term is_poison = 0;
  Term is_loose = 0;
};

Results extract_part(Step& s) {
  check_moved(s, 1, 0);
  const Position position(s, s.type_of(0).shape, s.result_type(), 1);
  const std::size_t size = s.result_type().count();
  Elements part(s[0].begin(), s[0].begin() + static_cast<std::ptrdiff_t>(size));
  for_each_index(position.leading, [&](std::size_t number, const Index& at) {
    const Term is_named = position.names(at);
    for (std::size_t i = 0; i < size; ++i)
      part[i] = either(is_named, s[0][number * size + i], part[i]);
  });
  return position.marked(part);
}

Results insert_part(Step& s) {
  check_moved(s, 2, 1);
  s.require(s.type_of(1) == s.result_type(), "a result of the destination's type");
  const Position position(s, s.type_of(1).shape, s.type_of(0), 2);
  const std::size_t size = s[0].size();
  Elements whole = s[1];
  for_each_index(position.leading, [&](std::size_t number, const Index& at) {
    const Term is_named = position.names(at);
    for (std::size_t i = 0; i < size; ++i)
      whole[number * size + i] = either(is_named, s[0][i], whole[number * size + i]);
  });
  return position.marked(whole);
}

// Where a box of this shape starts in the whole, if it lies within that.
Index corner_of(const Step& s, const Shape& box, const Shape& whole, std::size_t strides) {
  Index corner = s.integers("offsets");
  s.require(corner.size() <= whole.size() && box.size() == whole.size() &&
                s.integers("strides") == Integers(strides, 1),
            "an offset and a stride of 1 for its axes");
  corner.resize(whole.size());
  for (std::size_t axis = 0; axis < whole.size(); ++axis)
    s.require(corner[axis] >= 0 && corner[axis] <= whole[axis] - box[axis],
              "a slice within the vector");
  return corner;
}

std::size_t lane_from(const Index& corner, Index at, const Shape& whole) {
  std::ranges::transform(at, corner, at.begin(), std::plus());
  return lane_of(at, whole);
}

Results extract_slice(Step& s) {
  check_moved(s, 1, 0);
  const Shape& whole = s.type_of(0).shape;
  Shape box = s.integers("sizes");
  const std::size_t sliced = box.size();
  for (std::size_t axis = sliced; axis < whole.size(); ++axis) box.push_back(whole[axis]);
  s.require(s.size() == 1 && !box.empty() && box == s.result_type().shape &&
                s.integers("offsets").size() == sliced,
            "a result of its sizes");
  const Index corner = corner_of(s, box, whole, sliced);
  return gathered(s, [&](const Index& at) { return s[0][lane_from(corner, at, whole)]; });
}

Results insert_slice(Step& s) {
  check_moved(s, 2, 0);
  const Shape& whole = s.result_type().shape;
  Shape box = s.type_of(0).shape;
  s.require(s.size() == 2 && s.type_of(1) == s.result_type() && box.size() <= whole.size() &&
                s.integers("offsets").size() == whole.size(),
            "an offset for each axis of the destination");
  box.insert(box.begin(), whole.size() - box.size(), 1);
  const Index corner = corner_of(s, box, whole, s.type_of(0).shape.size());
  Elements elements = s[1];
  for_each_index(box, [&](std::size_t lane, const Index& at) {
    elements[lane_from(corner, at, whole)] = s[0][lane];
  });
  return {elements};
}

Results broadcast(Step& s) {
  if (s.is_uniform() && s.result_type().container == Type::Container::vector) {
    s.require(s.type_of(0).element == s.result_type().element, "one element type");
    return {s[0]};
  }
  check_moved(s, 1, 1);
  const Shape& from = s.type_of(0).shape;
  const Shape& to = s.result_type().shape;
  const auto stretches = [](std::int64_t own, std::int64_t wanted) {
    return own == 1 || own == wanted;
  };
  s.require(s.size() == 1 && from.size() <= to.size() &&
                std::equal(from.rbegin(), from.rend(), to.rbegin(), stretches),
            "axes that are 1 or the result's");
  return gathered(s, [&](const Index& at) {
    Index source(from.size());
    std::ranges::transform(std::span(at).last(from.size()), from, source.begin(), std::modulus());
    return s[0][lane_of(source, from)];
  });
}

Results shuffle(Step& s) {
  check_moved(s, 2, 0);
  const Integers mask = s.integers("mask");
  const auto row_of = [](const Type& type) {
    return type.shape.empty() ? Shape{} : Shape(type.shape.begin() + 1, type.shape.end());
  };
  const Shape row = row_of(s.result_type());
  s.require(s.size() == 2 && s.type_of(1).is_vector() &&
                s.type_of(0).shape.size() == s.type_of(1).shape.size() &&
                row_of(s.type_of(0)) == row && row_of(s.type_of(1)) == row &&
                s.result_type().is_vector(),
            "two vectors with the rows of the result");
  Elements both = s[0];
  both.insert(both.end(), s[1].begin(), s[1].end());
  const auto size = static_cast<std::int64_t>(element_count(row));
  s.require(mask.size() * size == s.result_type().count(), "a row for each entry of the mask");
  Elements elements;
  for (const std::int64_t chosen : mask) {
    s.require(chosen >= kPoisonPosition && chosen < std::ssize(both) / size,
              "a mask within the two vectors");
    for (std::int64_t i = 0; i < size; ++i)
      elements.push_back(chosen == kPoisonPosition ? s.poison(s.result_type().element)
                                                   : both[chosen * size + i]);
  }
  return {elements};
}

Results interleave(Step& s) {
  check_moved(s, 2, 0);
  Shape shape = s.type_of(0).shape;
  if (shape.empty()) shape = {1};
  shape.back() *= 2;
  s.require(s.size() == 2 && s.type_of(0) == s.type_of(1) && s.result_type().shape == shape,
            "two vectors of one type, with rows half as long as the result's");
  Elements elements;
  for (std::size_t i = 0; i < s[0].size(); ++i) elements.insert(elements.end(), {s[0][i], s[1][i]});
  return {elements};
}

Results shape_cast(Step& s) {
  check_moved(s, 1, 0);
  s.require(s.size() == 1 && s.result_type().is_vector(), "one vector for another");
  return {s[0]};
}

Results transpose(Step& s) {
  check_moved(s, 1, 0);
  const Shape& from = s.type_of(0).shape;
  const Integers order = s.integers("permutation");
  Integers axes(from.size());
  std::iota(axes.begin(), axes.end(), 0);
  s.require(s.size() == 1 && std::ranges::is_permutation(order, axes), "a permutation of its axes");
  s.require(s.result_type().is_vector() &&
                std::ranges::equal(order, s.result_type().shape, {},
                                   [&](std::int64_t axis) { return from[axis]; }),
            "a result of the permuted shape");
  return gathered(s, [&](const Index& at) {
    Index source(from.size());
    for (std::size_t axis = 0; axis < at.size(); ++axis) source[order[axis]] = at[axis];
    return s[0][lane_of(source, from)];
  });
}

Results from_elements(Step& s) {
  check_moved(s, s.size(), s.size());
  Elements elements;
  for (std::size_t i = 0; i < s.size(); ++i) {
    s.require(s.type_of(i).is_scalar(), "scalars");
    elements.push_back(s[i][0]);
  }
  return {elements};
}

Results to_elements(Step& s) {
  const auto is_an_element = [&](const Value& one) {
    return one.type == Type::of(s.type_of(0).element);
  };
  s.require(
      s.size() == 1 && s.type_of(0).is_vector() && std::ranges::all_of(s.op.results, is_an_element),
      "a vector, and its elements");
  Results results;
  for (const Element& one : s[0]) results.push_back({one});
  return results;
}

// The first element has the lowest bits. One is poison if any that it takes bits from is.
Results bitcast(Step& s) {
  s.require(s.size() == 1 && s.type_of(0).is_vector() && s.result_type().is_vector(),
            "one vector for another");
  const Type& from = s.type_of(0);
  const Type& to = s.result_type();
  const int taken = from.element.width;
  const int given = to.element.width;
  s.require(taken > 0 && !from.element.is_index() && !to.element.is_index() &&
                from.shape.size() == to.shape.size() &&
                from.count() * taken == to.count() * given &&
                (from.shape.empty() ||
                 std::equal(from.shape.begin(), from.shape.end() - 1, to.shape.begin())),
            "as many bits in the last axis of both");
  if (from == to) return {s[0]};
  Elements elements(to.count());
  for (std::size_t bit = 0; bit < to.count() * given;) {
    const Element source = s.with_its_bits(s[0][bit / taken], from.element);
    const auto low = static_cast<int>(bit % taken);
    const Term piece =
        extract(source.bits, low, std::min(taken - low, given - static_cast<int>(bit % given)));
    Element& one = elements[bit / given];
    one.bits = one.bits.is_bare() ? piece : concatenate(piece, one.bits);
    one.is_poison = one.is_poison || source.is_poison;
    one.is_loose = one.is_loose || source.is_loose;
    if (taken == given) one.cast_from = source.cast_from;
    bit += piece.width();
  }
  for (Element& one : elements) {
    if (one.cast_from && one.cast_from->second == to.element) one = Element(one.cast_from->first);
  }
  return {elements};
}

}  // namespace

OpDefinitions movement_ops() {
  return {own_op("vector.extract", "the part at a position; -1 gives poison", extract_part,
                 {"static_position"}, true),
          own_op("vector.insert", "x1 with x0 at a position; -1 gives poison", insert_part,
                 {"static_position"}, true),
          own_op("vector.extract_strided_slice", "a box from a vector", extract_slice,
                 {"offsets", "sizes", "strides"}),
          own_op("vector.insert_strided_slice", "x1 with x0 in a box of it", insert_slice,
                 {"offsets", "strides"}),
          own_op("vector.broadcast", "x0 repeated along new axes and axes of 1", broadcast),
          own_op("vector.shuffle", "rows of two vectors, chosen by a mask; -1 gives poison",
                 shuffle, {"mask"}),
          own_op("vector.interleave", "the elements of two vectors in turn", interleave),
          own_op("vector.shape_cast", "the same elements in another shape", shape_cast),
          own_op("vector.transpose", "the axes in another order", transpose, {"permutation"}),
          own_op("vector.from_elements", "a vector of these scalars", from_elements),
          own_op("vector.to_elements", "each element of a vector", to_elements),
          own_op("vector.bitcast", "the bits of each row as other elements, the lowest first",
                 bitcast)};
}

}  // namespace assay::ir
