#include "reference/interpreter/described.h"

#include <algorithm>

#include "reference/frame/rules.h"
#include "reference/interpreter/interpreter.h"
#include "reference/profiles/profiles.h"

namespace assay::frame {
namespace {

Level level_of(const Case& valid) {
  Level level = Level::core;
  for (const Caveat& caveat : op_of(valid).caveats) {
    if (caveat.level > level && caveat.holds(valid)) level = caveat.level;
  }
  return level;
}

std::string type_name_of(const Case& any) {
  const Form* form = any.op->opt_in_types.empty() ? nullptr : find_form(any);
  if (form && !form->opt_in_label.empty()) return std::string(form->opt_in_label);
  return any.data() ? any.data()->type().name() : "none";
}

std::string describe_lane(const Case& valid, Place place) {
  return op_of(valid).pattern->describe(*layout_of(valid, place.output), place.lane);
}

}  // namespace

Described::Described(Op declared) : op_(std::move(declared)) {
  op_.caveats = caveats_of(op_);
  descriptor_ = {.name = op_.name,
                 .summary = op_.summary,
                 .input_roles = {},
                 .attributes = op_.attributes,
                 .features = op_.features,
                 .profile_mixes = mixes_for(op_),
                 .data = op_.data,
                 .is_variadic = op_.is_variadic(),
                 .type_of = type_name_of,
                 .output_count = count_outputs,
                 .evaluate = evaluate,
                 .has_answer = [](const Case& any) { return !find_broken_rule(any); },
                 .level = level_of,
                 .prepare = prepare,
                 .describe_lane = describe_lane,
                 .is_elementwise = op_.pattern->kind() == Pattern::Kind::elementwise,
                 .declared = &op_};
  for (const Input& input : op_.inputs) descriptor_.input_roles.push_back(input.name);
  for (const Output& output : op_.outputs) {
    if (output.replaces) descriptor_.states.push_back({*output.replaces, output.position});
  }
  for (const Form& form : op_.forms) {
    if (!form.opt_in_label.empty()) descriptor_.opt_in_types.push_back(form.opt_in_label);
  }
  std::vector<Numbered> rules = op_.rules;
  std::ranges::sort(rules, {}, [](const Numbered& rule) {
    return std::tuple(rule.id[0], rule.id.size(), rule.id);
  });
  for (const auto& [id, condition] : rules) {
    const std::string& whole_id = texts_.emplace_back(text(op_.name, ".", id));
    descriptor_.rules.push_back({whole_id, condition.statement_for
                                               ? texts_.emplace_back(condition.statement_for(op_))
                                               : condition.statement});
  }
}

}  // namespace assay::frame
