// The factors of an op that folds the rows of one quantized input, such as a softmax.
#include "reference/patterns/rows.h"

#include "reference/core/concatenate.h"
#include "reference/frame/features.h"
#include "reference/interpreter/example.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"
#include "vectors/derived/factors/shared.h"

namespace assay::derived {
using namespace frame;
namespace {

const AttributeSpec* real_attribute(const OpDescriptor& op) {
  const auto found = std::ranges::find(op.attributes, AttributeKind::real, &AttributeSpec::kind);
  return found == op.attributes.end() ? nullptr : &*found;
}

std::int64_t has_own_real_attribute(const Case& c) {
  const AttributeSpec* spec = real_attribute(*c.op);
  return std::int64_t{spec &&
                      AttributeValue(c.attributes.get<float>(spec->name)) != spec->default_value};
}

Shape rows_in(const FactorValues& values, std::size_t rank) {
  return with_rank({values.get("batch"), 1, values.get("rows"), values.get("row_size")}, rank);
}

std::int64_t row_work(const FactorValues& values) {
  return 24 * static_cast<std::int64_t>(
                  std::min<std::size_t>(element_count(rows_in(values, 4)), 1ULL << 56));
}

enum Spread { whole_type, near_the_top, below_zero, peaks };

// Only the few greatest elements of a row give results above the least. So each row has some near
// its top, at its two ends too.
void fill_rows(Random& random, Tensor& x, std::int64_t spread, std::int64_t reach) {
  const std::int64_t length = x.shape().back();
  for (std::size_t first = 0; first < x.size(); first += length) {
    const std::int64_t top =
        spread == below_zero ? random.between(-90, -1) : random.between(30, INT8_MAX);
    const std::int64_t near = std::max<std::int64_t>(top - reach, INT8_MIN);
    const bool is_level = spread == near_the_top && length < 400;
    const std::int64_t ceiling =
        spread == peaks || length >= 400 ? std::max<std::int64_t>(near - 2 * reach, INT8_MIN) : top;
    for (std::int64_t i = 0; i < length; ++i)
      x.set_integer(first + i, random.between(is_level ? near : INT8_MIN, ceiling));
    for (const std::int64_t i :
         {random.between(0, length - 1), random.pick<std::int64_t>({0, length - 1})})
      x.set_integer(first + i, random.between((near + top) / 2, top));
  }
}

Case built_rows(Draw& draw, const FactorValues& values) {
  Random& random = draw.random;
  const Case example = example_of(*draw.op, draw.op->declared->forms[0]);
  const auto attempt = [&] {
    Case test = example;
    const int exponent =
        static_cast<int>(std::clamp<std::int64_t>(values.get("scale_exponent"), -30, 30));
    const float scale = random_scale(random, exponent, exponent);
    Tensor x(kI8, rows_in(values, random.pick({2, 4})),
             Quantization::per_tensor(scale, zero_point_in(kI8, values.get("input_zero_point"))));
    if (values.get("own_beta", 0) == 1)
      test.attributes.set(real_attribute(*draw.op)->name, random_scale(random, -2, 1));
    fill_rows(random, x, values.get("spread"),
              static_cast<std::int64_t>(std::clamp(4 / scale, 1.0F, 255.0F)));
    test.inputs[0] = std::move(x);
    return test;
  };
  return first_telling(attempt, row_work(values));
}

Case varied_rows(const Case& valid, const FactorValues& values) {
  Case test = valid;
  Tensor& x = *test.inputs[0];
  const Shape image = as_image(x.shape());
  const Shape old{image[0], 1, image[1] * image[2], image[3]};
  if (const Shape shape = rows_in(values, 4); shape != old)
    x = reshaped(tiled(reshaped(x, old), shape), with_rank(shape, x.rank()));
  float& scale = x.quantization->scales[0];
  scale *= two_to_the(values.get("scale_exponent") - exponent_of(scale));
  x.quantization->zero_points[0] = zero_point_in(kI8, values.get("input_zero_point"));
  if (const AttributeSpec* spec = real_attribute(*valid.op);
      values.get("own_beta", 0) != has_own_real_attribute(valid))
    test.attributes.set(spec->name, values.get("own_beta") == 1 ? 0.75F : spec->default_value);
  return test;
}

std::int64_t spread_of(const Case& c) {
  const auto lanes = int8::lanes_of(*c.data());
  return std::ranges::max(lanes) < 0 ? below_zero : whole_type;
}

}  // namespace

Factors row_factors(const OpDescriptor& op) {
  static constexpr std::array<std::string_view, 2> kAttribute{"the default beta",
                                                              "a beta of its own"};
  Factor rows =
      batch_factor([](const Case& c) { return row_count(c) / as_image(c.data()->shape())[0]; });
  rows.name = rows.noun = "rows";
  rows.topic = "batch";
  rows.in_models = {12, 49, 196};
  Factor row = channel_factor("row_size", "row size", row_size);
  row.bands.back().high = 255;
  row.bands.push_back({{256, 257, 300}, 256, INT64_MAX});
  Factors own{
      .all = {batch_factor([](const Case& c) { return as_image(c.data()->shape())[0]; }),
              rows,
              row,
              input_zero_point(),
              {"scale_exponent",
               "exponent of the input scale",
               Factor::number,
               [](const Case& c) { return exponent_of(input_of(c).scale); },
               {{{-9, -8, -7, -6}, INT64_MIN}, {{-5, -4}}, {{-3, -2}}, {{-1, 0}, -1, INT64_MAX}},
               {-4, -3, -2, -1, 0, 1, -5, -6, -8, -10}},
              {"spread",
               "",
               Factor::hidden,
               spread_of,
               {{{whole_type, near_the_top, peaks}, whole_type, whole_type}, {{below_zero}}}},
              following("all_rows", "count of all rows", row_count),
              input_elements()},
      .real_layers = {{{"batch", 1}, {"rows", 1}, {"row_size", 1001}}},
      .cases = 650,
      .usual_work = 8000,
      .work = row_work,
      .build = built_rows,
      .vary = varied_rows};
  if (real_attribute(op))
    own.all.push_back(choice_factor("own_beta", kAttribute, has_own_real_attribute));
  return own;
}

}  // namespace assay::derived
