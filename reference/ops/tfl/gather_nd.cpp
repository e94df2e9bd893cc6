#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::gather_nd {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input indices{1, "indices"};  // each row names a slice of x by its first `depth` indices
constexpr Output y{0, "y", declared_or_inherited};

std::int64_t rank(const Case& c) { return std::ssize(c[x].shape()); }
std::int64_t depth(const Case& c) { return c[indices].shape().back(); }
Shape slice_shape(const Case& c) { return {c[x].shape().begin() + depth(c), c[x].shape().end()}; }

Movement movement(const Case& c, std::size_t /*output*/) {
  const Shape rows(c[indices].shape().begin(), c[indices].shape().end() - 1);
  return {.shape = concatenate(rows, slice_shape(c)), .source = [&c, rows](const Index& at) {
            const auto first = static_cast<std::int64_t>(lane_of(at, rows)) * depth(c);
            std::int64_t lane = 0;
            for (std::int64_t axis = 0; axis < rank(c); ++axis) {
              lane =
                  lane * c[x].shape()[axis] + (axis < depth(c) ? c[indices].integer(first + axis)
                                                               : at[rows.size() + axis - depth(c)]);
            }
            return lane;
          }};
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " at indices of the shape ", c[indices].shape());
}

void wrap_the_indices(Case& c) {
  for (std::size_t lane = 0; lane < c[indices].size(); ++lane) {
    const std::int64_t extent = std::max<std::int64_t>(c[x].shape()[lane % depth(c)], 1);
    c.inputs[indices.position]->set_bits(lane, c[indices].bits(lane) % extent);
  }
}

// The result stays within about twice the size of x.
void draw_indices(Random& random, Case& c) {
  if (rank(c) == 0) give_shape(*c.inputs[x.position], {1});
  Shape shape(random.pick({0, 1, 1, 1, 2, 3}));
  for (std::int64_t& extent : shape)
    extent = random.pick({1, 2, 3, 4, 5, shape.size() == 1 ? 17 : 2});
  if (shape.size() == 1 && random.one_in(16)) shape[0] = random.between(257, 300);
  shape.push_back(random.between(1, rank(c)));
  const std::size_t slice =
      element_count({c[x].shape().begin() + shape.back(), c[x].shape().end()});
  while (element_count({shape.begin(), shape.end() - 1}) * slice > 2 * c[x].size() + 1000)
    shape.erase(shape.begin());
  if (c[x].size() == 0) shape.insert(shape.begin(), 0);
  Tensor& own = c.inputs[indices.position].emplace(kI32, shape);
  for (std::size_t lane = 0; lane < own.size(); ++lane) own.set_bits(lane, random.next());
  own.constant = random.one_in(4);
  wrap_the_indices(c);
}

constexpr Condition kDepth{
    "`indices` is no scalar, and its last extent is from 1 to the rank of x", [](const Case& c) {
      return unless(c[indices].rank() > 0 && depth(c) >= 1 && depth(c) <= rank(c), "x is ",
                    c[x].shape(), " and indices is ", c[indices].shape());
    }};
constexpr Condition kWithinX{
    .statement = "Each index is at least 0, and less than the extent of its axis",
    .check = [](const Case& c) -> Breach {
      for (std::size_t lane = 0; lane < c[indices].size(); ++lane) {
        const std::int64_t index = c[indices].integer(lane);
        if (index < 0 || index >= c[x].shape()[lane % depth(c)])
          return text("an index for axis ", lane % depth(c), " is ", index, ", and x is ",
                      c[x].shape());
      }
      return std::nullopt;
    },
    .mend = wrap_the_indices};

int version(const Case& c) {
  if (c[x].type() == kI1) return 5;
  return c[x].type() == kI16 ? 3 : 1;
}

}  // namespace

Op declare() {
  constexpr std::string_view kDepthMeaning = "The number of indices that name one slice";
  return {.name = "tfl.gather_nd",
          .summary = "the slices of x that the rows of `indices` name: any type",
          .inputs = {x, indices},
          .outputs = {y},
          .builtin = {{"GATHER_ND", 107, "GatherNdOptions", 83, {}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kDepth},
                    {"C3", kWithinX},
                    {"U2", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_indices}),
          .forms = {{{any_type, i32, any_type}, moved}},
          .features = {kRank, kInputRank, kElements, {"depth", kDepthMeaning, depth}},
          .parameters = {{"depth", kDepthMeaning, scalar<depth>}}};
}

}  // namespace assay::tfl::gather_nd
