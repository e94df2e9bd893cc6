#include "reference/frame/frame.h"
#include "reference/lane/intervals.h"
#include "reference/patterns/gather.h"
#include "reference/patterns/interpolation.h"

namespace assay::tfl::resize_bilinear {
using namespace frame;
namespace {

constexpr Input x = kImage;
constexpr Output y{0, "y", declared_or_inherited};

bool has_real_positions(const Case& c) { return c[x].type() == kUI8 || c[x].type() == kF32; }

// For i8 and i16, a position in x has ten fraction bits.
std::int64_t fixed_position(const ResizedAxis& axis, std::int64_t at) {
  const std::int64_t scale = (1024 * axis.span() + axis.steps() / 2) / axis.steps();
  return at * scale + (axis.has_half_pixels ? scale / 2 - 512 : 0);
}

float real_position(const ResizedAxis& axis, std::int64_t at) {
  const auto own = static_cast<float>(at);
  return axis.has_half_pixels ? (own + 0.5F) * axis.scale() - 0.5F : own * axis.scale();
}

Neighbours neighbours(const Case& c, const ResizedAxis& axis, std::int64_t at) {
  const double position = has_real_positions(c)
                              ? real_position(axis, at)
                              : static_cast<double>(fixed_position(axis, at)) / 1024;
  const auto before = static_cast<std::int64_t>(position);
  const std::int64_t after = before + one_if(position > static_cast<double>(before));
  return {std::min(before, axis.from - 1), std::min(after, axis.from - 1)};
}

// How far each row, or column, lies past the one before it.
Word fixed_fraction(Lane& l, std::size_t along, std::string_view name) {
  const ResizedAxis axis(l.test, along);
  Known all{name, Integers(axis.to), {0, 1023}};
  for (std::int64_t at = 0; at < axis.to; ++at)
    all.values[at] = std::max<std::int64_t>(fixed_position(axis, at), 0) % 1024;
  return l.parameters_along(along, std::move(all));
}

Word fixed_point(Lane& l) {
  const Word dy = fixed_fraction(l, 1, "dy");
  const Word dx = fixed_fraction(l, 2, "dx");
  const Word top = step("top", l[kTopLeft] * (1024 - dx) + l[kTopRight] * dx);
  const Word bottom = step("bottom", l[kBottomLeft] * (1024 - dx) + l[kBottomRight] * dx);
  const Word total = step("sum", fits(top * (1024 - dy) + bottom * dy, kI64));
  return called("", "sum", rounding_shift(total, 20));
}

// The weights of the row, or column, before and of the one after.
std::pair<Word, Word> real_weights(Lane& l, std::size_t along, std::string_view before,
                                   std::string_view after) {
  const ResizedAxis axis(l.test, along);
  std::array both{Known{before, {}, range_of(kF32)}, Known{after, {}, range_of(kF32)}};
  for (std::int64_t at = 0; at < axis.to; ++at) {
    const float fraction =
        real_position(axis, at) - static_cast<float>(neighbours(l.test, axis, at).before);
    both[0].values.push_back(std::bit_cast<std::uint32_t>(1 - fraction));
    both[1].values.push_back(std::bit_cast<std::uint32_t>(fraction));
  }
  return {l.parameters_along(along, both[0], kF32), l.parameters_along(along, both[1], kF32)};
}

Word in_floats(Lane& l) {
  const auto [top, bottom] = real_weights(l, 1, "1 - dy", "dy");
  const auto [left, right] = real_weights(l, 2, "1 - dx", "dx");
  const auto share = [&](const Input& corner, Word of_row, Word of_column) {
    const Word pixel = l.output_type() == kF32 ? l[corner] : to_float(l[corner], kF32);
    return fmul(fmul(pixel, of_row), of_column);
  };
  const Word two = step("left", fadd(share(kTopLeft, top, left), share(kBottomLeft, bottom, left)));
  const Word three = step("three", fadd(two, share(kTopRight, top, right)));
  const Word total = step("sum", fadd(three, share(kBottomRight, bottom, right)));
  if (l.output_type() == kF32) return fadd(total, l.real_constant(0));
  const Word raised = fadd(total, l.real_constant(0.5F));
  return saturate(to_integer(raised, Rounds::toward_zero), kUI8);
}

constexpr Condition kOneConvention{
    "`align_corners` and `half_pixel_centers` are not both true", [](const Case& c) {
      const ResizedAxis rows(c, 1);
      return unless(!rows.aligns_corners || !rows.has_half_pixels, "both are true");
    }};

// The error of the ten bits grows with each step. Kernels then read outside x.
bool overshoots(const Case& c) {
  return !has_real_positions(c) && std::ranges::any_of(std::array{1, 2}, [&](std::size_t along) {
    const ResizedAxis axis(c, along);
    return fixed_position(axis, axis.to - 1) / 1024 >= axis.from;
  });
}

int version(const Case& c) {
  const bool has_half_pixels = c.attributes.get<bool>("half_pixel_centers");
  return has_half_pixels && c[x].type() != kI16 ? 3 : version_by_type<4>(c);
}

}  // namespace

Op declare() {
  return {
      .name = "tfl.resize_bilinear",
      .summary = "an image in another size, each pixel from four of x: i8, ui8, i16, f32",
      .inputs = {x, kNewSize},
      .outputs = {y},
      .attributes = resizing_attributes(),
      .builtin = {{"RESIZE_BILINEAR",
                   23,
                   "ResizeBilinearOptions",
                   15,
                   {kRetiredOption, kRetiredOption, {"align_corners"}, {"half_pixel_centers"}},
                   version}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kImageAndSize},
                {"C3", kPositiveSize},
                {"C4", kOneConvention},
                {"U3", kHasPixels},
                {"U4", kKeepsQuantization}},
      .pattern = interpolation(neighbours),
      .forms = {{{q8, i32, q8}, fixed_point},
                {{qu8, i32, qu8}, in_floats},
                {{q16, i32, q16}, fixed_point},
                {{f32, i32, f32}, in_floats}},
      .caveats = {{Level::disputed,
                   "a position with ten fraction bits passes the last row or column", overshoots},
                  kVariableSize},
      .features = {kElements,
                   {"overshoot",
                    "1 if a position with ten fraction bits passes the last row or column",
                    number<overshoots>, /*is_opt_in=*/true}},
      .parameters = resizing_parameters(),
      .harmless = {{"y-no-floor", "y lies between its four pixels"},
                   {"y-no-ceiling", "y lies between its four pixels"}}};
}

}  // namespace assay::tfl::resize_bilinear
