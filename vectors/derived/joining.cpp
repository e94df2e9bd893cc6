// The cases of a gather that joins the tensors of variadic data along an axis.
#include <algorithm>
#include <set>
#include <utility>

#include "reference/interpreter/interpreter.h"
#include "reference/patterns/gather.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"
#include "vectors/derived/gather.h"

namespace assay::derived {
using namespace frame;
namespace {

using Parts = std::vector<Tensor>;

Parts parts_of(const Case& valid) {
  Parts parts;
  for (std::size_t i = valid.op->data; i < valid.inputs.size(); ++i)
    parts.push_back(*valid.inputs[i]);
  return parts;
}

Case with_parts(Case test, const Parts& parts) {
  test.inputs.resize(test.op->data);
  test.inputs.insert(test.inputs.end(), parts.begin(), parts.end());
  forget_output_shapes(test);
  return test;
}

// Only the op knows how its attributes name an axis, so it draws until they name this one.
std::optional<Case> joining(Random& random, const OpDescriptor& op, const Parts& parts,
                            std::size_t axis) {
  constexpr int kDraws = 400;
  const Tensor stand_in(parts[0].type(), Shape(parts[0].rank(), 1), parts[0].quantization);
  for (int draws = 0; draws < kDraws; ++draws) {
    const std::optional<Case> test = arranged_around(random, op, stand_in);
    if (test && joined_axis(*test) == axis) return with_parts(*test, parts);
  }
  return std::nullopt;
}

// Each tensor has this shape, but for its own extent on the axis.
Case of_extents(Draw& draw, Shape shape, std::size_t axis, const Integers& extents) {
  const MaybeQuantized quantization = drawn_data(draw, {}).quantization;
  Parts parts;
  for (const std::int64_t extent : extents) {
    shape[axis] = extent;
    parts.emplace_back(draw.type, shape, quantization);
  }
  Case test = joining(draw.random, *draw.op, parts, axis).value();
  fill_parts(draw.random, test);
  return test;
}

// Counts through the axes of rank 1, those of rank 2, and so on.
std::pair<Shape, std::size_t> next_axis(Draw& draw, std::size_t highest_rank) {
  std::size_t axis = (draw.digit(highest_rank * (highest_rank + 1) / 2) + 2) %
                     (highest_rank * (highest_rank + 1) / 2);
  std::size_t rank = 1;
  while (axis >= rank) axis -= rank++;
  return {random_shape(draw.random, rank, rank > 4 ? 1 : 2, rank > 3 ? 2 : 3), axis};
}

Case along_each_axis(Draw& draw) {
  const auto [shape, axis] = next_axis(draw, 6);
  const std::size_t count = draw.each(std::array{3, 2, 1, 4, 5});
  // Where all extents are equal, the shape of the result alone does not tell the axis.
  Integers extents(count, shape[axis]);
  if (draw.digit(2) == 0) {
    const std::int64_t first = draw.random.between(0, 3);
    for (std::size_t i = 0; i < count; ++i)
      extents[i] = 1 + (first + 3 * static_cast<std::int64_t>(i)) % 4;
  }
  return of_extents(draw, shape, axis, extents);
}

// Counts through the ways in which some of three tensors are empty.
Case with_empty_parts(Draw& draw) {
  const std::size_t empty = 1 + (draw.digit(6) + 1) % 6;
  const auto [shape, axis] = next_axis(draw, 4);
  Integers extents;
  for (std::size_t i = 0; i < 3; ++i)
    extents.push_back((empty >> i & 1U) != 0 ? 0 : draw.random.between(1, 3));
  return of_extents(draw, shape, axis, extents);
}

Case with_many_parts(Draw& draw) {
  const std::size_t count = draw.each(std::array{11, 8, 9, 10, 12, 16, 17, 33, 65, 257});
  const auto [shape, axis] = draw.each(
      std::array<std::pair<Shape, std::size_t>, 3>{{{{1}, 0}, {{2, 1}, 1}, {{1, 2, 1, 2}, 2}}});
  return of_extents(draw, shape, axis, random_shape(draw.random, count, 1, 2));
}

// A copy of whole words or vectors runs into the next tensor's place, or starts off a boundary.
Case with_ragged_rows(Draw& draw) {
  const std::int64_t width = draw.each(std::array{4, 8, 16, 32, 64, 256});
  Integers extents = random_shape(draw.random, 3, 1, 3);
  extents[draw.digit(3)] = width + draw.each(std::array{1, -1, 0});
  return of_extents(draw, {draw.random.between(2, 3), 1}, 1, extents);
}

// Each run of that many tensors is joined beforehand. The result stays the same.
Case with_runs_joined(const Case& valid, const Parts& parts, std::int64_t run) {
  Parts fewer;
  for (auto first = parts.begin(); first != parts.end();) {
    const auto last = first + std::min<std::int64_t>(run, parts.end() - first);
    const Case some = with_parts(valid, {std::exchange(first, last), last});
    const Computation own(some);
    fewer.push_back(own.result(own.program()));
  }
  return with_parts(valid, fewer);
}

}  // namespace

void fill_parts(Random& random, Case& test) {
  constexpr std::size_t kMostDistinct = 200;
  std::set<Bits> seen;
  for (std::size_t i = test.op->data; i < test.inputs.size(); ++i) {
    Tensor& part = *test.inputs[i];
    const Bits distinct = std::min<Bits>(kMostDistinct, part.type().mask());
    for (std::size_t lane = 0; lane < part.size(); ++lane) {
      Bits bits = random_bits(random, part.type());
      while (seen.size() < distinct && !seen.insert(bits).second)
        bits = random_bits(random, part.type());
      part.set_bits(lane, bits);
    }
  }
}

Families joining_families(const std::vector<Family::Share>& ordinary) {
  const auto shares = [&](std::size_t first, std::size_t others, std::size_t smoke) {
    std::vector<Family::Share> all;
    all.reserve(ordinary.size());
    for (const Family::Share& share : ordinary)
      all.push_back({share.type, all.empty() ? first : others, all.empty() ? smoke : 0});
    return all;
  };
  return {{"axes", "a wrong axis or order; tensors that are taken to be of one size",
           along_each_axis, shares(210, 42, 1)},
          {"empty-parts", "a tensor without elements that ends the loop, or takes room",
           with_empty_parts, shares(60, 6, 1)},
          {"many-inputs", "a fixed number of tensors", with_many_parts, shares(30, 4, 1)},
          {"ragged-rows", "a copy that runs into the place of the next tensor", with_ragged_rows,
           shares(54, 18, 0)}};
}

std::vector<Case> with_smaller_parts(const Case& valid) {
  const Parts parts = parts_of(valid);
  const std::size_t joined = joined_axis(valid).value();
  Random random(0, "");
  std::vector<Case> cases;
  const auto add = [&](std::size_t axis, const auto& change) {
    Parts changed;
    std::ranges::transform(parts, std::back_inserter(changed), change);
    if (auto test = joining(random, *valid.op, changed, axis))
      cases.emplace_back(std::move(*test)).id = valid.id;
  };
  for (std::size_t axis = 0; axis < parts[0].rank(); ++axis) {
    if (axis == joined) continue;
    add(axis < joined ? joined - 1 : joined,
        [&](const Tensor& part) { return squeezed(window(part, axis, 0, 1), axis); });
  }
  for (std::int64_t run = std::ssize(parts); run > 1; run = (run + 1) / 2)
    cases.push_back(with_runs_joined(valid, parts, run));
  add(joined, [&](const Tensor& part) { return window(part, joined, 0, 1); });
  // A crop of the axis for all tensors takes only those of one extent.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::int64_t extent = parts[i].shape()[joined];
    for (const std::int64_t kept : shorter_extents(extent)) {
      if (valid.input_lanes() > kSmallCase && kept > extent - extent / 2) break;
      Parts changed = parts;
      changed[i] = window(parts[i], joined, 0, kept);
      cases.push_back(with_parts(valid, changed));
    }
  }
  return cases;
}

Case with_other_parts(Random& random, const Case& valid) {
  constexpr std::size_t kMostParts = 40;
  Parts parts = parts_of(valid);
  const std::size_t axis = joined_axis(valid).value();
  const auto chosen = parts.begin() + random.between(0, std::ssize(parts) - 1);
  switch (random.below(4)) {
    case 0:
      if (parts.size() > 1) parts.erase(chosen);
      break;
    case 1: std::swap(*chosen, parts[random.below(parts.size())]); break;
    case 2: *chosen = window(*chosen, axis, 0, random.pick({0, 1, 2, 3, 5, 17})); break;
    default:
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the parts move as they grow
      const Tensor like = *chosen;
      for (int more = random.pick({1, 1, 2, 9}); more > 0 && parts.size() < kMostParts; --more)
        parts.push_back(window(like, axis, more, random.between(1, 3)));
  }
  Case test = with_parts(valid, parts);
  if (random.one_in(2)) fill_parts(random, test);
  return test;
}

}  // namespace assay::derived
