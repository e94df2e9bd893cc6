// The cases of an op that draws its own attributes to suit the data, as one that moves elements
// does.
#include "vectors/derived/gather.h"

#include <stdexcept>

#include "reference/core/concatenate.h"
#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"

namespace assay::derived {
using namespace frame;
namespace {

const Form& form_for(const Op& op, ElementType type) {
  return *std::ranges::find_if(op.forms, [&](const Form& form) {
    return form.slots[op.data].takes(type) && form.opt_in_label.empty();
  });
}

const Form* opt_in_form(const Case& valid) {
  const Form* own = find_form(valid);
  return own->opt_in_label.empty() ? nullptr : own;
}

// A scalar becomes a row, where the op needs an axis.
Case of_shape(Draw& draw, Shape shape) {
  constexpr std::size_t kMostJoined = 150'000;  // lanes
  for (int attempt = 0; attempt < 20; ++attempt) {
    if (auto test = moving(draw, drawn_data(draw, shape), kMostJoined)) return *test;
    if (shape.empty()) shape = {2};
  }
  throw std::logic_error(text(draw.op->name, " arranges no case around the shape ", shape));
}

Case any_small_shape(Draw& draw) {
  const std::size_t rank = (2 + draw.digit(6)) % 6;
  return of_shape(draw, random_shape(draw.random, rank, 1, rank > 3 ? 4 : 6));
}

Case any_row_length(Draw& draw) {
  const std::int64_t length = row_length(draw.digit(kRowLengths));
  return of_shape(draw, draw.random.one_in(2) ? Shape{length} : Shape{2, length});
}

Case image(Draw& draw) {
  return of_shape(
      draw, {draw.random.pick({1, 1, 2}), draw.random.between(1, 9), draw.random.between(1, 9),
             draw.each(std::array{1, 3, 4, 8, 12, 16, 17, 32})});
}

Case with_long_axes(Draw& draw) {
  return of_shape(draw, draw.each(std::array{Shape{257, 257}, Shape{66000}, Shape{258, 2, 3},
                                             Shape{1, 48, 48, 30}}));
}

Case one_long_row(Draw& draw) { return of_shape(draw, {draw.random.between(66'000, 99'000)}); }

Case without_elements(Draw& draw) {
  return of_shape(draw, draw.each(std::array{Shape{0}, Shape{2, 0}, Shape{0, 2, 2}}));
}

std::vector<ElementType> types_moved_by(const Op& op) {
  if (!op.forms[0].slots[op.data].type) return {kI8, kI16, kI32, kF32, kUI8, kI64, kI1};
  std::vector<ElementType> types;
  for (const Form& form : op.forms) {
    if (form.opt_in_label.empty() && std::ranges::count(types, *form.slots[op.data].type) == 0)
      types.push_back(*form.slots[op.data].type);
  }
  return types;
}

// An op that takes only one axis gets any.
Case over_five_axes(Draw& draw) {
  for (int attempts = 20;; --attempts) {
    Case test = of_shape(draw, {2, 3, 2, 2, 3});
    if (attempts == 0 || layout_of(test)->lanes() == 1) return test;
  }
}

// The attributes must shrink with the data, so they are drawn anew.
std::vector<Case> rearranged(const Case& valid) {
  const Tensor& data = *valid.inputs[op_of(valid).data];
  std::vector<Tensor> smaller{data};
  for (std::size_t axis = 0; axis < data.rank(); ++axis) {
    smaller.push_back(squeezed(window(data, axis, 0, 1), axis));
    for (const std::int64_t kept : shorter_extents(data.shape()[axis]))
      smaller.push_back(window(data, axis, 0, kept));
  }
  std::ranges::stable_sort(smaller, {}, &Tensor::size);
  Random random(0, "");
  std::vector<Case> cases;
  for (const Tensor& one : smaller) {
    for (std::size_t draws = one.size() <= kSmallCase ? 4 : 1; draws > 0; --draws) {
      if (auto test = arranged_around(random, *valid.op, one, opt_in_form(valid)))
        cases.emplace_back(std::move(*test)).id = valid.id;
    }
  }
  return cases;
}

}  // namespace

Tensor drawn_data(Draw& draw, Shape shape) {
  const Op& op = *draw.op->declared;
  Tensor data(draw.type, std::move(shape));
  for (std::size_t lane = 0; lane < data.size(); ++lane)
    data.set_bits(lane, random_bits(draw.random, draw.type));
  const Form& form = form_for(op, draw.type);
  const Slot& slot = form.slots[op.data];
  // Sums of any bits would overflow, or be their largest term.
  if (slot.type == kF32 && form.slots.back().type == kF32 &&
      op.pattern->kind() != Pattern::Kind::gather)
    return drawn_like(draw.random, data, data.shape());
  if (slot.is_quantized() || (!slot.type && (draw.type == kI8 || draw.type == kUI8))) {
    const auto [scale, zero_point] = int8::model_like(draw.random);
    data.quantization = Quantization::per_tensor(
        scale, draw.type == kI16 ? 0 : zero_point + (draw.type == kUI8 ? 128 : 0));
  }
  return data;
}

std::optional<Case> arranged_around(Random& random, const OpDescriptor& op, const Tensor& data,
                                    const Form* form) {
  const Op& declared = *op.declared;
  Case test = blank_case(op, form ? *form : form_for(declared, data.type()),
                         std::vector<Shape>(declared.inputs.size()), data.type());
  test.inputs[declared.data] = data;
  for (OutputDeclaration& output : test.outputs) output.quantization = data.quantization;
  declared.pattern->arrange(random, test);
  mend(test);
  return op.has_answer(test) ? std::optional(std::move(test)) : std::nullopt;
}

std::optional<Case> moving(Draw& draw, const Tensor& data, std::size_t most_lanes) {
  std::optional<Case> test = arranged_around(draw.random, *draw.op, data);
  if (!test || !draw.op->is_variadic || draw.op->declared->pattern->kind() != Pattern::Kind::gather)
    return test;
  while (test->input_lanes() > most_lanes && test->inputs.size() > draw.op->data + 2)
    test->inputs.pop_back();
  mend(*test);
  fill_parts(draw.random, *test);
  return test;
}

void add_arranged(OpGenerators& own) {
  const std::vector<ElementType> types = types_moved_by(*own.op->declared);
  const auto shares = [&](std::size_t first, std::size_t others, std::size_t smoke) {
    std::vector<Family::Share> all = for_each_type(types, others, 0);
    // Kernels mostly have one loop for all the further types.
    for (std::size_t i = own.op->declared->is_tuned ? 4 : 2; i < all.size(); ++i)
      all[i].standard = (others + 3) / 4;
    // A case of many tensors is long, and the families for joining have smaller ones.
    all[0] = {types[0], first, own.op->is_variadic ? smoke / 6 : smoke};
    return all;
  };
  own.families = {
      {"random", "a wrong shape or address, at each rank", any_small_shape, shares(180, 60, 6)},
      {"lengths", "a wrong tail, at every length around the vector widths", any_row_length,
       shares(kRowLengths, 40, 1)},
      {"images", "a slip in a routine for rank 4", image, shares(64, 16, 0)},
      {"large", "a count or an offset in 16 bits", with_long_axes, for_each_type({types[0]}, 4, 0)},
      {"empty", "a loop that always runs once", without_elements, shares(3, 1, 1)}};
  if (own.op->declared->pattern->kind() == Pattern::Kind::axes) {
    own.families.push_back({"long-rows", "a count of terms, or a position among them, in 16 bits",
                            one_long_row, shares(20, 2, 0)});
    own.families.push_back(
        {"all-axes", "a list of axes with room for four", over_five_axes, shares(4, 4, 0)});
  }
  own.reductions = rearranged;
  own.mutate = [](Random& random, const Case& valid) {
    return arranged_around(random, *valid.op, *valid.data(), opt_in_form(valid)).value_or(valid);
  };
  if (!own.op->is_variadic || stacks(example_of(*own.op, own.op->declared->forms[0]))) return;
  own.families = concatenate(own.families, joining_families(own.families[0].shares));
  own.reductions = with_smaller_parts;
  own.mutate = with_other_parts;
}

}  // namespace assay::derived
