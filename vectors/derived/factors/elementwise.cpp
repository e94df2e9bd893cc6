// The factors of an elementwise op. Its output is seen as [batch, height, width, channels].
#include <bit>

#include "reference/core/concatenate.h"
#include "reference/interpreter/example.h"
#include "vectors/cases/generators.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/recast.h"
#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/factors/broadcasts.h"
#include "vectors/derived/factors/shared.h"

namespace assay::derived {
using namespace elementwise;
namespace {

std::array<Shape, 2> operand_shapes(const FactorValues& values, std::size_t rank) {
  std::array shapes = broadcast_operands(values.get("broadcast", 0), image_in(values));
  rank = std::max({rank, with_rank(shapes[0], 0).size(), with_rank(shapes[1], 0).size()});
  const bool is_a_shorter = with_rank(shapes[0], 0).size() < with_rank(shapes[1], 0).size();
  for (Shape& shape : shapes) shape = with_rank(shape, rank);
  Shape& shorter = shapes[is_a_shorter ? 0 : 1];
  if (values.get("unequal_ranks", 0) == 1) shorter = with_rank(shorter, 0);
  return shapes;
}

// The ratio rises past 1, and the elements move so near their zero points that it clamps few.
void shift_left(Random& random, Case& test) {
  const float wanted = 1.05F * random_scale(random, 0, 0);
  test.inputs[0]->quantization->scales[0] *=
      wanted / static_cast<float>(std::ranges::max(recorded_ratios(test)));
  for (std::optional<Tensor>& input : test.inputs) {
    const std::int64_t zero_point = input->quantization->zero_points[0];
    const std::int64_t reach =
        test.inputs.size() == 1 ? random.between(20, 90) : random.between(5, 12);
    int8::fill(random, *input, std::max(zero_point - reach, input->type().min()),
               std::min(zero_point + reach, input->type().max()));
  }
}

enum ScaleRatio : std::int64_t { any_ratio, ratio_of_one, power_of_two };

// What a's scale is set against: b's, or else the output's.
template <typename AnyCase>
auto* other_scale(AnyCase& test) {
  auto* own = test.outputs.empty() ? nullptr : &test.outputs[0].quantization;
  if (test.inputs.size() == 2) own = &test.inputs[1]->quantization;
  return own && *own && test.data()->quantization ? (*own)->scales.data() : nullptr;
}

std::int64_t scale_ratio_of(const Case& c) {
  constexpr std::uint32_t kFraction = (1U << 23) - 1;
  const float* other = other_scale(c);
  if (!other) return any_ratio;
  const std::uint32_t differing =
      std::bit_cast<std::uint32_t>(input_of(c).scale) ^ std::bit_cast<std::uint32_t>(*other);
  if (differing == 0) return ratio_of_one;
  return (differing & kFraction) == 0 ? power_of_two : any_ratio;
}

// The results keep their size, as far as a power of two can.
void relate_scales(Case& test, bool are_equal) {
  float& of_a = test.inputs[0]->quantization->scales[0];
  float& other = *other_scale(test);
  const bool multiplies = test.inputs.size() == 2 && recorded_ratios(test).size() <= 2;
  while (multiplies && are_equal && (of_a > 2 * other || other > 2 * of_a)) {
    const float step = of_a > other ? 2 : 0.5F;
    of_a /= step;
    other *= step;
  }
  std::int64_t apart = exponent_of(double{of_a} / double{other});
  if (apart == 0) apart = test.inputs.size() == 1 ? 1 : -1;
  of_a = other * two_to_the(are_equal ? 0 : apart);
}

Case attempted_elementwise(Draw& draw, const FactorValues& values) {
  Random& random = draw.random;
  const auto [a, b] = operand_shapes(values, 4);
  Recipe recipe{draw.op, draw.type, a, b};
  recipe.activation = activation_in(values);
  const Slot& result = usual_form(*draw.op, draw.type).slots.back();
  const QuantParams y = output_in(random, values, result.is_quantized() ? *result.type : kI8);
  const auto input = [&](std::string_view name) {
    const int wider = result.is_quantized() ? result.type->width() - draw.type.width() : 0;
    return QuantParams{
        y.scale * random_scale(random, -3, 0) * two_to_the(draw.type.is_float() ? 0 : wider),
        zero_point_in(draw.type, values.get(name, 0))};
  };
  recipe.scales = {input("input_zero_point"), input("second_zero_point"), y};
  Case test = recipe.make(random);
  if (!test.data()->quantization) return test;
  const std::int64_t shifts_left = values.get("left_shift", -1);
  if (shifts_left == 1) shift_left(random, test);
  if (const std::int64_t ratio = values.get("scale_ratio", any_ratio);
      ratio != any_ratio && other_scale(test))
    relate_scales(test, ratio == ratio_of_one);
  while (shifts_left == 0 && test.op->has_answer(test) && left_shift_factor().of(test) == 1)
    test.outputs[0].quantization->scales[0] *= 2;
  mend(test);
  return test;
}

Case built_elementwise(Draw& draw, const FactorValues& values) {
  return first_telling([&] { return attempted_elementwise(draw, values); }, image_work(values));
}

Case varied_elementwise(const Case& valid, const FactorValues& values) {
  const FactorValues old = generators_of(*valid.op).factors->measure(valid);
  const auto changes = [&](std::string_view name) { return values.get(name) != old.get(name); };
  Draw draw{Random(0, valid.id), drawn_type(valid, 0), 0, valid.op};
  if (changes("left_shift") || changes("scale_ratio")) return built_elementwise(draw, values);
  Case test = valid;
  const bool keeps_shapes =
      image_in(values) == image_in(old) && !changes("broadcast") && !changes("unequal_ranks");
  const std::array shapes = operand_shapes(
      values,
      std::max(result_shape(valid).size(), std::size_t{changes("unequal_ranks") ? 4U : 0U}));
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    Tensor& x = *test.inputs[i];
    if (!keeps_shapes)
      x = reshaped(tiled(reshaped(x, as_image(x.shape())), as_image(shapes.at(i))), shapes.at(i));
    const std::string_view zero_point = i == 0 ? "input_zero_point" : "second_zero_point";
    if (changes(zero_point)) move_zero_point(x, values.get(zero_point));
  }
  if (changes("activation")) int8::set_activation(test, activation_in(values));
  for (OutputDeclaration& output : test.outputs) {
    output.shape.reset();
    if (changes("output_zero_point") && output.quantization)
      output.quantization->zero_points[0] =
          static_cast<std::int32_t>(values.get("output_zero_point"));
  }
  mend(test);
  return test;
}

// Which zero points let an activation clamp some results and not all depends on the arithmetic, so
// it is found by trial.
Joint telling_zero_points(const OpDescriptor& op, const Factors& own) {
  const auto can_hold = [&](FactorValues values) {
    for (const std::string_view name : {"batch", "height", "width"}) values.set(name, 1);
    values.set("channels", 32);
    Draw draw{Random(0, "trial"), own.type, 0, &op};
    int telling = 0;
    for (int i = 0; i < 12 && telling < 3 && (i < 6 || telling > 0); ++i) {
      const Golden golden = make_golden(attempted_elementwise(draw, values), kDefaultProfile);
      const bool is_as_asked = would_show_an_error(golden) &&
                               (!own.position_of("left_shift") ||
                                left_shift_factor().of(golden.test) == values.get("left_shift")) &&
                               (!own.position_of("scale_ratio") ||
                                scale_ratio_of(golden.test) == values.get("scale_ratio"));
      telling += is_as_asked ? 1 : 0;
    }
    return telling == 3;
  };
  return joint_of(own,
                  {"input_zero_point", "second_zero_point", "output_zero_point", "activation",
                   "left_shift", "scale_ratio"},
                  can_hold);
}

std::vector<Joint> elementwise_joints(const OpDescriptor& op, const Factors& own) {
  std::vector<Joint> joints;
  if (own.position_of("input_zero_point")) joints.push_back(telling_zero_points(op, own));
  if (op.declared->inputs.size() == 1) return joints;
  // Real layers of some ops only ever broadcast b.
  Case wider_b = example_of(op, usual_form(op, own.type));
  wider_b.inputs[1] = tiled(*wider_b.inputs[1], Shape(wider_b.inputs[1]->rank(), 2));
  const bool broadcasts_a = op.level(wider_b) == Level::core;
  joints.push_back(joint_of(own,
                            {"broadcast", "unequal_ranks", "batch", "height", "width", "channels"},
                            [=](const FactorValues& v) {
                              const auto [a, b] = operand_shapes(v, 4);
                              if (!broadcasts_a && element_count(a) != element_count(image_in(v)))
                                return false;
                              return broadcast_form(a, b) == v.get("broadcast") &&
                                     (a.size() != b.size()) == (v.get("unequal_ranks") == 1);
                            }));
  return joints;
}

std::vector<Factor> quantization_factors(const OpDescriptor& op, ElementType type) {
  static constexpr std::array<std::string_view, 3> kRatios{"unrelated scales", "equal scales",
                                                           "scales that are a power of two apart"};
  Factor ratio = choice_factor("scale_ratio", kRatios, scale_ratio_of);
  ratio.noun = "scales that are equal or a power of two apart";
  const Form& form = usual_form(op, type);
  if (!form.slots[0].is_quantized()) return {};
  std::vector<Factor> all{input_zero_point()};
  if (has_one_scale_for_all(op, type)) return all;
  if (op.declared->inputs.size() == 2) {
    all[0].noun = "zero point of a";
    all.push_back(zero_point_factor("second_zero_point", "zero point of b", [](const Case& c) {
      return std::int64_t{input_of(c, 1).zero_point};
    }));
    all.push_back(ratio);
  }
  if (!form.slots.back().is_quantized() || has_a_fixed_output(op, type)) return all;
  all.push_back(output_zero_point());
  if (op.declared->inputs.size() == 1) all.push_back(ratio);
  // A sum has several ratios, and none of them may reach 1.
  if (Computation(example_of(op, form)).recording.ratios.size() == 1)
    all.push_back(left_shift_factor());
  return all;
}

}  // namespace

Factors elementwise_factors(const OpDescriptor& op) {
  const std::vector<Form>& forms = op.declared->forms;
  const bool has_i8 =
      std::ranges::any_of(forms, [](const Form& form) { return form.slots[0].type == kI8; });
  const ElementType type = has_i8 ? kI8 : *forms[0].slots[0].type;
  const bool has_two = op.declared->inputs.size() == 2;
  const std::vector<Factor> of_scales = quantization_factors(op, type);
  const std::size_t of_two = of_scales.empty() && !has_activation(Case(op)) ? 1900 : 2650;
  Factors own{.all = concatenate(image_factors<result_shape>(), of_scales),
              .real_layers = large_images(),
              .joints = elementwise_joints,
              .type = type,
              .cases = has_two ? of_two : 600U,
              .usual_work = 3000,
              .work = image_work,
              .build = built_elementwise,
              .vary = varied_elementwise};
  if (has_two) own.all = concatenate(own.all, broadcast_factors());
  if (has_activation(Case(op))) own.all.push_back(activation_factor());
  own.all.push_back(output_elements());
  if (has_two) own.shapes = broadcast_classes();
  return own;
}

}  // namespace assay::derived
