#include "reference/frame/lane.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "reference/frame/activation.h"
#include "reference/lane/intervals.h"

namespace assay::frame {
namespace {

std::int64_t bits_of(float x) { return std::bit_cast<std::uint32_t>(x); }

bool computes_a_float(const Program& program) {
  const std::vector<bool> needed = program.needed_by({program.result});
  for (NodeId id = 0; id < program.size(); ++id) {
    if (needed[id] && program[id].operation >= Operation::fadd) return true;
  }
  return false;
}

bool leaves_floats_open(const Program& program, const Method& method) {
  return program[program.result].type.is_float() &&
         std::ranges::any_of(program.nodes, [&](const Node& node) {
           return node.calls_a_library() || (node.operation == Operation::sum &&
                                             node.type.is_float() && !method.sums_in_order);
         });
}

}  // namespace

Lane::Lane(const Layout& layout, const Form& form, const Method& method, const Output& output,
           Recording& recording, std::optional<std::size_t> traced)
    : test(layout.test),
      layout_(layout),
      form_(form),
      method_(method),
      output_(output),
      recording_(recording),
      program_(recording.program),
      traced_(traced) {}

Word Lane::leaf(Operation operation, const Input& input, Scope scope) {
  const auto recorded = std::ranges::find_if(program_.nodes, [&](const Node& node) {
    return node.operation == operation && node.source == input.position;
  });
  if (recorded != program_.nodes.end())
    return Word::at(program_, static_cast<NodeId>(recorded - program_.nodes.begin()));
  const Tensor* x = layout_.operand(input.position);
  const ElementType type = x ? x->type() : form_.slots[input.position].type.value_or(kExact);
  return {program_,
          {.operation = operation,
           .type = operation == Operation::inside ? kExact : type,
           .source = input.position,
           .scope = scope,
           .name = input.name}};
}

Word Lane::operator[](const Input& input) {
  return leaf(Operation::element, input, Scope::element);
}
Word Lane::has_element_of(const Input& input) {
  return leaf(Operation::inside, input, Scope::element);
}
Word Lane::each(const Input& input) { return leaf(Operation::term, input, Scope::term); }

Word Lane::count() {
  return {program_, {.operation = Operation::count, .scope = Scope::element, .name = "count"}};
}

Word Lane::position() {
  return {program_, {.operation = Operation::position, .scope = Scope::term, .name = "position"}};
}

Word Lane::known(Known parameter, ElementType type) {
  const Node node{.operation = Operation::parameter,
                  .type = type,
                  .source = program_.parameters.size(),
                  .scope = parameter.values.size() > 1 ? Scope::periodic : Scope::uniform,
                  .name = parameter.name};
  program_.parameters.push_back(std::move(parameter));
  return {program_, node};
}

Word Lane::parameter(std::string_view name, std::int64_t value, Interval range) {
  return known({name, {value}, range});
}

Word Lane::real_parameter(std::string_view name, float value) {
  return known({name, {bits_of(value)}, range_of(kF32)}, kF32);
}

Word Lane::real_constant(float value) {
  return {program_, {.operation = Operation::constant, .type = kF32, .value = bits_of(value)}};
}

Word Lane::parameters_along(std::size_t axis, Known all, ElementType type) {
  const Shape& shape = layout_.shape;
  all.stride = std::max<std::size_t>(
      element_count({shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()}), 1);
  return known(std::move(all), type);
}

Word Lane::parameter(std::string_view name) {
  const auto found = std::ranges::find_if(program_.nodes, [&](const Node& node) {
    return node.operation == Operation::parameter && node.name == name;
  });
  if (found == program_.nodes.end()) throw std::logic_error(text("no parameter ", name));
  return Word::at(program_, static_cast<NodeId>(found - program_.nodes.begin()));
}

Word Lane::zero_points(std::string_view name, const MaybeQuantized& quantization, const Slot& slot,
                       int sign) {
  const auto [low, high] = std::minmax({sign * slot.type->min(), sign * slot.type->max()});
  Known all{name, {}, slot.has_zero_point() ? Interval{low, high} : Interval{}};
  if (!is_per_axis(quantization)) {
    all.values = {sign * std::int64_t{per_tensor(quantization).zero_point}};
    return known(std::move(all));
  }
  for (const std::int64_t zero_point : quantization->zero_points)
    all.values.push_back(sign * zero_point);
  all.stride = scale_stride(*quantization, layout_.shape);
  return known(std::move(all));
}

Word Lane::offset(std::string_view name, const Input& input) {
  return zero_points(name, test[input].quantization, form_.slots[input.position], -1);
}

Word Lane::offset(std::string_view name, const Output& output) {
  return zero_points(name, quantization_of(test, output), op_of(test).slot_of(form_, output), 1);
}

Word Lane::scale_parameter(std::string_view name, const MaybeQuantized& quantization) {
  Known all{name, {}, range_of(kF32), scale_stride(*quantization, layout_.shape)};
  for (const float scale : quantization->scales) all.values.push_back(bits_of(scale));
  return known(std::move(all), kF32);
}

Bounds Lane::activation() { return bounds(activation_of(test.attributes)); }

Bounds Lane::bounds(const Activation& activation) {
  const ElementType type = output_type();
  if (type.is_float()) {
    using Limits = std::numeric_limits<float>;
    const float limit = method_.keeps_infinities ? Limits::infinity() : Limits::max();
    const auto bound = [](std::optional<int> real, float missing) {
      return real ? static_cast<float>(*real) : missing;
    };
    return {real_parameter("activation_min", bound(activation.low, -limit)),
            real_parameter("activation_max", bound(activation.high, limit))};
  }
  IntegerRange range = integer_range(activation, type);
  if (op_of(test).slot_of(form_, output_).is_quantized()) {
    const QuantParams y = output_of(test, output_.position);
    range = method_.has_even_bounds() ? even_range(activation, type, y)
                                      : quantized_range(activation, type, y).range;
  }
  return {parameter("activation_min", range.low, range_of(type)),
          parameter("activation_max", range.high, range_of(type))};
}

void Lane::poison_if(Word truth) {
  if (program_.poison != kNoNode) truth = Word::at(program_, program_.poison) || truth;
  program_.poison = truth.id_in(program_);
}

Recording record(const Layout& layout, const Form& form, const Method& method, std::size_t output,
                 std::optional<std::size_t> traced) {
  constexpr std::size_t kUsualNodes = 64;
  const Output own = op_of(layout.test).output(output);
  Recording recording;
  Program& program = recording.program;
  program.nodes.reserve(kUsualNodes);
  Lane l(layout, form, method, own, recording, traced);
  if (form.path.is_taken) l.note("path", form.path.name, "");
  Word result = form.rule(l);
  if (method.rule && !form.path.is_taken) {
    recording.notes.clear();
    result = method.rule(l);
  }
  result = step(own.name, result);
  program.result = result.id_in(program);
  if (result.type().is_float() && computes_a_float(program))
    program.any_nan = is_nan(result).id_in(program);
  for (Node& node : program.nodes) node.flushes = method.flushes_subnormals;
  program.put_in_order();
  program.is_open = leaves_floats_open(program, method);
  if (method.rewrite) method.rewrite(program);
  return recording;
}

Recording record(const Layout& layout, std::size_t output) {
  return record(layout, *find_form(layout.test), {}, output);
}

}  // namespace assay::frame
