#include "oracle/layer/scope.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "oracle/layer/unknowns.h"
#include "reference/profiles/profiles.h"

namespace assay::layer {
namespace {

using frame::Operation;

// Those whose legal parameters unknowns.cpp can state.
constexpr std::array<std::string_view, 9> kArithmeticOps{"tfl.add",
                                                         "tfl.sub",
                                                         "tfl.mul",
                                                         "tfl.conv_2d",
                                                         "tfl.max_pool_2d",
                                                         "tfl.depthwise_conv_2d",
                                                         "tfl.quantize",
                                                         "tfl.fully_connected",
                                                         "tfl.average_pool_2d"};

bool only_moves(const frame::Node& node) {
  using enum Operation;
  constexpr std::array kMoves{constant, parameter, element, inside, step, select};
  return std::ranges::count(kMoves, node.operation) > 0;
}

bool moves_data(const frame::Computation& by) {
  using enum frame::Pattern::Kind;
  const frame::Pattern& pattern = *frame::op_of(by.layout->test).pattern;
  return (pattern.kind() == gather || pattern.kind() == indexed) && pattern.reads_its_data &&
         std::ranges::all_of(by.program().nodes, only_moves);
}

// An input may be the pattern's own, unless it is the tensors of a variadic one end to end.
bool reads_the_inputs_themselves(const frame::Computation& by) {
  const Case& test = by.layout->test;
  return test.op->is_variadic || std::ranges::all_of(by.program().nodes, [&](const auto& node) {
           return node.operation != Operation::element ||
                  by.layout->operand(node.source) == test.input(node.source);
         });
}

std::string remarks_on_the_weights(const frame::Computation& by) {
  if (!by.program().find_parameter("multipliers")) return "";
  const Quantization& own = *by.layout->test.input(1)->quantization;
  if (own.scales.size() > 1) return " with a scale per channel";
  if (has_a_weight_offset(by)) return " with any zero point";
  return own.zero_points[0] == 0 ? "" : text(" with the zero point ", own.zero_points[0]);
}

}  // namespace

std::optional<std::string> why_out_of_scope(const Case& valid, const Profile& profile) {
  constexpr std::string_view kOtherOp = "proofs do not cover this op";
  if (!frame::builtin_of(*valid.op) || !valid.op->states.empty()) return std::string(kOtherOp);
  const frame::Methods methods = frame::methods_for(valid, profile);
  const frame::Computation by(valid, 0, methods.usual);
  if (valid.data()->type().width() > 64) return "proofs do not cover elements of over 64 bits";
  if (moves_data(by) && reads_the_inputs_themselves(by)) return std::nullopt;
  if (std::ranges::count(kArithmeticOps, valid.op->name) == 0) return std::string(kOtherOp);
  const auto is_of_floats = [](const frame::Node& node) {
    return node.type.is_float() || node.operation >= Operation::bit_length;
  };
  if (std::ranges::any_of(by.program().nodes, is_of_floats))
    return "proofs do not cover arithmetic in floats";
  if (methods.blocks || !methods.usual.has_parameters || methods.usual.rule ||
      by.program().poison != frame::kNoNode || by.program().alternative != frame::kNoNode)
    return "proofs do not cover this profile";
  return std::nullopt;
}

std::uint64_t work_of(const Case& in_scope) {
  std::uint64_t work = in_scope.input_lanes();
  for (std::size_t output = 0; output < frame::count_outputs(in_scope); ++output) {
    const std::unique_ptr<frame::Layout> layout = frame::layout_of(in_scope, output);
    // What follows a sum costs about as much as this many of its terms.
    constexpr std::size_t kTermsInAnEpilogue = 16;
    work += layout->lanes() * (layout->most_terms + kTermsInAnEpilogue);
  }
  return work;
}

std::string shape_in_words(const Case& in_scope) {
  const frame::Computation by(in_scope);
  Words parts;
  for (std::size_t i = 0; i < in_scope.inputs.size(); ++i) {
    const Tensor* x = in_scope.input(i);
    if (!x) continue;
    const std::string name = in_scope.op->input_name(i);
    if (!is_free_input(by, i)) {
      parts.push_back(fmt::format("{} = {}", name, x->integers()));
      continue;
    }
    parts.push_back(
        fmt::format("{} {}{}", name, x->shape(), i == 1 ? remarks_on_the_weights(by) : ""));
  }
  const Case usual(*in_scope.op);
  for (std::size_t i = 0; i < in_scope.attributes.schema().size(); ++i) {
    const std::string_view name = in_scope.attributes.schema()[i].name;
    const auto& value = in_scope.attributes.values()[i];
    if (name != "activation" && value != usual.attributes.values()[i])
      parts.push_back(fmt::format("{} {}", name, attribute_text(value)));
  }
  if (by.form->path.is_taken) parts.push_back(text("the path \"", by.form->path.name, "\""));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string shape_key(const Case& in_scope, const Profile& profile) {
  const frame::Computation by(in_scope, 0, frame::methods_for(in_scope, profile).usual);
  std::string key = text(shape_in_words(in_scope), " ", by.program().size());
  for (const std::optional<Tensor>& x : in_scope.inputs)
    key += x ? text(" ", x->type().name(), x->constant ? " constant" : "") : " absent";
  return text(key, " to ", by.blank().describe_type());
}

}  // namespace assay::layer
