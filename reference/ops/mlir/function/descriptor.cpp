#include "reference/ops/mlir/function/descriptor.h"

#include <algorithm>

#include "reference/core/error.h"
#include "reference/ir/custom_form.h"
#include "reference/ir/execution.h"
#include "reference/ir/parse.h"
#include "reference/ir/print.h"

namespace assay::mlir::function {
namespace {

constexpr Rule kParses{"mlir.function.C1", "The text is one func.func in the generic form"};
constexpr Rule kIsModelled{"mlir.function.C2",
                           "Its body is one block of ops that the reference models, and a return"};
constexpr Rule kHasNoTensors{"mlir.function.C3", "There are no tensors"};
constexpr Rule kPositions{
    "mlir.function.U1",
    "No constant position of a vector.extract or vector.insert is out of range"};

const std::string& text_of(const Case& test) {
  return test.attributes.get<std::string>("function");
}

Expectation expect_refinement(const ir::Operation& function, const std::string& source) {
  ir::World world;
  world.is_uniform = ir::is_uniform(function);
  if (const auto why = ir::why_too_large(function, world.is_uniform))
    throw Error("the function is too large: " + *why);
  ir::Inputs inputs(world);
  const ir::Execution run =
      execute(world, inputs, function, ir::Side::original, free_arguments(inputs, function));
  if (const std::string& why = run.events[0].why_opaque; !why.empty())
    return reject(kIsModelled, why);
  // MLIR leaves that undefined, so even a crash on it is no fault.
  const auto is_sure = [](const ir::Hazard& one) {
    return one.what == ir::kOutOfRange && one.holds.is_all_ones();
  };
  if (std::ranges::any_of(run.effects.hazards, is_sure))
    return unspecified(kPositions, ir::kOutOfRange);
  return RefinedBy{source};
}

Expectation evaluate(const Case& test, const Profile& /*profile*/, Trace* /*trace*/) {
  if (!test.inputs.empty() || !test.outputs.empty())
    return reject(kHasNoTensors, "it takes no tensors");
  const auto parsed = ir::parse(text_of(test));
  if (const auto* error = std::get_if<ir::SyntaxError>(&parsed))
    return reject(kParses, "function:", error->describe(text_of(test)));
  const auto& top = std::get<0>(parsed);
  if (top.size() != 1 || top[0].name != "func.func" || !is_function(top[0]))
    return reject(kParses, "it is not one function with a body");
  if (!has_only_known_ops(top[0])) return reject(kIsModelled, "it has other ops or blocks");
  const ir::Block& body = top[0].regions[0][0];
  if (*top[0].property("function_type") !=
      signature_text(body.arguments, body.operations.back().operands))
    return reject(kIsModelled, "its type is not that of its arguments and its return");
  try {
    return expect_refinement(top[0], text_of(test));
  } catch (const ir::Unmodelled& unmodelled) {
    return reject(kIsModelled, unmodelled.why);
  } catch (const terms::Graph::TooLarge&) {
    throw Error("the function is too large: its terms are past the limit");
  }
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op{
      .name = "mlir.function",
      .summary = "what a pass makes of a function, which must refine it; judged by proof",
      .input_roles = {},
      .attributes = {{.name = "function", .kind = AttributeKind::text, .required = true}},
      .rules = {kParses, kIsModelled, kHasNoTensors, kPositions},
      .subjects = {"func"},
      .type_of = [](const Case&) -> std::string { return "func"; },
      .evaluate = evaluate,
      .has_answer =
          [](const Case& test) {
            return std::holds_alternative<RefinedBy>(evaluate(test, {}, nullptr));
          },
      .level = [](const Case&) { return Level::core; },
      .describe_lane =
          [](const Case& valid, Place) {
            const std::string code = custom_text(function_in(valid));
            return code.substr(0, code.size() - 1);
          }};
  return op;
}

Case case_of(const ir::Operation& function) {
  Case test(descriptor());
  test.attributes.set("function", generic_text(function));
  return test;
}

ir::Operation function_in(const Case& valid) {
  return std::move(std::get<0>(ir::parse(text_of(valid))).at(0));
}

}  // namespace assay::mlir::function
