#include <algorithm>

#include "reference/ir/described.h"
#include "vectors/cases/mlir_operation.h"
#include "vectors/functions/draft.h"
#include "vectors/functions/families.h"

namespace assay::ir {
namespace {

constexpr std::array kCaseTypes{"i8",  "f32",    "index",    "i1",         "i4",       "i16",
                                "i24", "i32",    "i64",      "i128",       "f16",      "bf16",
                                "f64", "f8E5M2", "f8E4M3FN", "f8E4M3FNUZ", "f4E2M1FN", "f8E8M0FNU"};

Scalar scalar_of(ElementType type) { return Scalar::named(type.name()).value(); }

// With its operands at 0. Nothing if it takes no operand of that type.
std::optional<Case> shaped_case(Random& random, const OpDefinition& definition, const Type& type) {
  Draft draft(random, {.takes_only_arguments = true});
  if (!draft.make(definition, type) && !draft.apply(definition, draft.argument(type)))
    return std::nullopt;
  return case_of(draft.operations().back());
}

Case any_shaped_case(Random& random, const OpDefinition& definition, ElementType type) {
  while (true) {
    const bool is_a_row = definition.form != Form::own && random.one_in(2);
    const Shape shape = is_a_row ? Shape{random.pick({5, 8, 17})}
                                 : small_shape(random, random.pick({0, 0, 1, 2, 3}));
    if (auto test = shaped_case(random, definition, Type::of(scalar_of(type), shape))) return *test;
  }
}

void fill_with_edges(Random& random, Case& test) {
  const bool moves = test.op->name.starts_with("vector.");
  const bool is_affine = test.op->name.starts_with("affine.");
  for (std::optional<Tensor>& input : test.inputs) {
    const bool may_be_a_position = moves && input->type() == kIndex && input->rank() == 0;
    const Scalar type = scalar_of(input->type());
    for (std::size_t lane = 0; lane < input->size(); ++lane) {
      if (may_be_a_position) {
        // Folding an insert at -1 corrupts MLIR's heap, and what follows differs from run to run.
        input->set_integer(lane, random.between(test.op->name == "vector.insert" ? 0 : -1, 2));
      } else {
        input->set_bits(lane, is_affine && !random.one_in(8)
                                  ? random.between(-9, 24)
                                  : terms::low_bits_of(edge_value(random, type)));
      }
    }
  }
}

// An element on which an elementwise op has undefined behaviour gets 0 and 1.
void make_defined(Case& test) {
  if (test.op->defined->form == Form::own || !test.op->defined->can_be_undefined) return;
  Tensor& a = *test.inputs[0];
  Tensor& b = *test.inputs[1];
  const Bits mask = a.type().mask();
  for (std::size_t lane = 0; lane < a.size(); ++lane) {
    if (b.bits(lane) == 0) b.set_bits(lane, 1);
    if (b.bits(lane) == mask && a.bits(lane) == mask / 2 + 1) a.set_bits(lane, 0);
  }
}

Case edge_case(Draw& draw, bool wants_an_answer) {
  while (true) {
    Case test = any_shaped_case(draw.random, *draw.op->defined, draw.type);
    fill_with_edges(draw.random, test);
    if (wants_an_answer) make_defined(test);
    if (draw.op->has_answer(test) == wants_an_answer) return test;
  }
}

// Every operand, or every pair of them, in one row.
Case all_values(Draw& draw) {
  const OpDefinition& definition = *draw.op->defined;
  const int width = draw.type.width();
  const Type row =
      Type::of(scalar_of(draw.type), {std::int64_t{1} << width * operand_count(definition.form)});
  while (true) {
    std::optional<Case> test = shaped_case(draw.random, definition, row);
    if (!test) continue;
    fill_with_edges(draw.random, *test);
    for (std::size_t i = 0; i < test->inputs.size(); ++i) {
      Tensor& input = *test->inputs[i];
      for (std::size_t lane = 0; lane < input.size() && input.type() == draw.type; ++lane)
        input.set_bits(lane, lane >> width * i);
    }
    make_defined(*test);
    return *test;
  }
}

Case with_an_unknown_operand(Draw& draw) {
  Case test = edge_case(draw, true);
  test.inputs.emplace_back(Tensor(ElementType::floating(kDouble), {7}));
  if (test.inputs.size() == 1) test.inputs[0] = Tensor(draw.type, {});
  return test;
}

}  // namespace

OpGenerators generators_for(const OpDescriptor& op) {
  const OpDefinition& definition = *op.defined;
  Family edges{"edges",
               "the ends of each type, flags, and each shape of operand",
               [](Draw& draw) { return edge_case(draw, true); },
               {}};
  Family all{"all-values", "any wrong element of a narrow type", all_values, {}};
  // These take no vectors, so each of their cases tries only one value.
  const bool is_scalar = op.name.starts_with("index.") || op.name.starts_with("affine.");
  for (const char* name : kCaseTypes) {
    const ElementType type = ElementType::named(name).value();
    if (!can_take(definition, scalar_of(type))) continue;
    edges.shares.push_back(
        {type, is_scalar && type == kIndex ? 100U : 8U, edges.shares.size() < 2 ? 1U : 0U});
    if (definition.form != Form::own && definition.name.starts_with("arith.") &&
        type.width() * operand_count(definition.form) <= 8)
      all.shares.push_back({type, definition.properties.empty() ? 2U : 8U, 0});
  }
  const Family::Share one{edges.shares.at(0).type, 1, 1};
  OpGenerators own{.op = &op,
                   .families = {edges,
                                {"bad-operands",
                                 "an op that takes an operand too many",
                                 with_an_unknown_operand,
                                 {one}}},
                   .predicates = mlir_slips_in(op.name),
                   .reproducer = folding_reproducer};
  if (!all.shares.empty()) own.families.push_back(all);
  if (definition.can_be_undefined)
    own.families.push_back({"undefined",
                            "nothing: the op has undefined behaviour",
                            [](Draw& draw) { return edge_case(draw, false); },
                            {one}});
  return own;
}

}  // namespace assay::ir
