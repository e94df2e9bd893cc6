#include "reference/patterns/resizing.h"

#include <algorithm>

#include "reference/frame/features.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

bool aligns_corners(const Case& c) { return c.attributes.get<bool>("align_corners"); }
bool has_half_pixels(const Case& c) { return c.attributes.get<bool>("half_pixel_centers"); }

// A row becomes the width or the channels. Further axes, and any that are empty, become the batch.
Shape as_an_image(Random& random, Shape shape) {
  if (element_count(shape) == 0) return {0, 2, 2, 2};
  if (shape.size() < 3 && random.one_in(2)) shape.push_back(1);
  while (shape.size() < 4) shape.insert(shape.begin(), 1);
  for (; shape.size() > 4; shape.erase(shape.begin())) shape[1] *= shape[0];
  return shape;
}

}  // namespace

ResizedAxis::ResizedAxis(const Case& valid, std::size_t axis)
    : from(valid[kImage].shape()[axis]),
      to(valid[kNewSize].integer(axis - 1)),
      aligns_corners(frame::aligns_corners(valid)),
      has_half_pixels(frame::has_half_pixels(valid)) {}

Shape resized_shape(const Case& valid) {
  const Shape& x = valid[kImage].shape();
  return {x[0], valid[kNewSize].integer(0), valid[kNewSize].integer(1), x[3]};
}

std::string describe_resizing(const Case& valid) {
  return text(valid[kImage].describe_type(), " resized to ", valid[kNewSize].integers(),
              describe_attributes(valid));
}

// Kernels have routines for twice the size, and for other whole multiples.
void draw_size(Random& random, Case& test) {
  constexpr std::size_t kMostToEnlarge = 3000;
  Tensor& x = *test.inputs[kImage.position];
  give_shape(x, as_an_image(random, x.shape()));
  const std::uint64_t convention = random.below(3);
  test.attributes.set("align_corners", convention == 1);
  test.attributes.set("half_pixel_centers", convention == 2);
  const bool is_small = x.size() <= kMostToEnlarge;
  const std::int64_t multiple = is_small ? random.pick({0, 0, 0, 0, 1, 2, 2, 2, 3, 4}) : 0;
  Integers size;
  for (const std::int64_t extent : {x.shape()[1], x.shape()[2]}) {
    const std::int64_t any =
        random.between((extent + 2) / 3, is_small ? 2 * extent + 3 : extent + 1);
    const std::int64_t ends = convention == 1 ? 1 : 0;
    size.push_back(multiple > 0 ? multiple * (extent - ends) + ends : any);
  }
  if (x.size() <= 64 && random.one_in(8)) {
    const std::int64_t long_side = random.between(20, 300);
    size[random.below(2)] = long_side;
  }
  test.inputs[kNewSize.position] = drawn_indices(random, size, {2});
}

Breach check_image_and_size(const Case& test) {
  return unless(test[kImage].rank() == 4 && test[kNewSize].shape() == Shape{2}, "x is ",
                test[kImage].shape(), " and size is ", test[kNewSize].shape());
}

Breach check_positive_size(const Case& test) {
  const Integers size = test[kNewSize].integers();
  return unless(std::ranges::min(size) > 0, "the size is ", size);
}

Breach check_pixels(const Case& test) {
  const Shape& x = test[kImage].shape();
  const Integers size = test[kNewSize].integers();
  return unless(std::min(x[1], x[2]) > 0 && std::max({x[1], x[2], size[0], size[1]}) <= 1 << 20,
                "x is ", x, " and the size is ", size);
}

std::vector<AttributeSpec> resizing_attributes() {
  return {{"align_corners", AttributeKind::boolean, false},
          {"half_pixel_centers", AttributeKind::boolean, false}};
}

std::vector<ParameterSpec> resizing_parameters() {
  return {{"align_corners", "The attribute", scalar<aligns_corners>, Held::truth},
          {"half_pixel_centers", "The attribute", scalar<has_half_pixels>, Held::truth}};
}

}  // namespace assay::frame
