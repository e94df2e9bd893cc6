#include "reference/frame/frame.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/gather.h"
#include "reference/patterns/resizing.h"

namespace assay::tfl::resize_nearest_neighbor {
using namespace frame;
namespace {

constexpr Input x = kImage;
constexpr Output y{0, "y", declared_or_inherited};

// Each step is rounded to f32.
std::int64_t nearest(const ResizedAxis& axis, std::int64_t at) {
  const float position =
      (static_cast<float>(at) + (axis.has_half_pixels ? 0.5F : 0)) * axis.scale();
  const std::int64_t whole =
      axis.aligns_corners ? round_half_away(position) : static_cast<std::int64_t>(position);
  return std::min(whole, axis.from - 1);
}

Movement movement(const Case& c, std::size_t /*output*/) {
  const auto source = [rows = ResizedAxis(c, 1), columns = ResizedAxis(c, 2),
                       channels = c[x].shape()[3]](const Index& at) {
    const std::int64_t row = at[0] * rows.from + nearest(rows, at[1]);
    return (row * columns.from + nearest(columns, at[2])) * channels + at[3];
  };
  return {.shape = resized_shape(c), .source = source};
}

int version(const Case& c) {
  const bool has_options =
      c.attributes.get<bool>("align_corners") || c.attributes.get<bool>("half_pixel_centers");
  return has_options && c[x].type() != kI16 ? 3 : version_by_type<4>(c);
}

}  // namespace

Op declare() {
  return {.name = "tfl.resize_nearest_neighbor",
          .summary = "an image in another size, each pixel from the nearest of x: any type",
          .inputs = {x, kNewSize},
          .outputs = {y},
          .attributes = resizing_attributes(),
          .builtin = {{"RESIZE_NEAREST_NEIGHBOR",
                       97,
                       "ResizeNearestNeighborOptions",
                       74,
                       {{"align_corners"}, {"half_pixel_centers"}},
                       version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kImageAndSize},
                    {"C3", kPositiveSize},
                    {"U3", kHasPixels},
                    {"U2", kKeepsQuantization}},
          .pattern = frame::gather({movement, describe_resizing, draw_size}),
          .forms = {{{any_type, i32, any_type}, moved}},
          .caveats = {kVariableSize},
          .features = {kElements},
          .parameters = resizing_parameters()};
}

}  // namespace assay::tfl::resize_nearest_neighbor
