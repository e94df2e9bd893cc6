#include "tools/deriver/tables.h"

#include <algorithm>

#include "reference/frame/op.h"
#include "reference/frame/statements.h"
#include "reference/lane/formula.h"
#include "tools/deriver/members.h"
#include "tools/deriver/words.h"

namespace assay::derive {
using namespace frame;
namespace {

std::string code(std::string_view words) { return text("`", words, "`"); }

std::string row(const Words& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += ' ';
    for (const char c : cell) line += c == '|' ? "\\|" : std::string(1, c);
    line += " |";
  }
  return line + '\n';
}

std::string table(const Words& header, const std::vector<Words>& rows) {
  if (rows.empty()) return "";
  std::string lines = text(row(header), "|", joined(Words(header.size(), "---"), "|"), "|\n");
  for (const Words& cells : rows) lines += row(cells);
  return lines;
}

struct DefaultCell {
  std::string operator()(std::monostate /*none*/) const { return "None"; }
  std::string operator()(bool value) const { return code(value ? "true" : "false"); }
  std::string operator()(const Words& value) const {
    return code(text("[", joined(value, ", "), "]"));
  }
  std::string operator()(const auto& value) const { return code(text(value)); }
};

std::string values_cell(const AttributeSpec& spec) {
  Words choices;
  for (const std::string_view choice : spec.choices) choices.push_back(code(choice));
  const std::string range = spec.min == INT32_MIN && spec.max == INT32_MAX
                                ? " within int32"
                                : text(" from ", spec.min, " to ", spec.max);
  switch (spec.kind) {
    case AttributeKind::boolean: return "`true` or `false`";
    case AttributeKind::integer: return "An integer" + range;
    case AttributeKind::integers: return "A list of integers" + range;
    case AttributeKind::real: return "An f32";
    case AttributeKind::text: return choices.empty() ? "Text" : frame::enumerated(choices, "or");
    case AttributeKind::words: break;
  }
  return choices.empty() ? "A list of words" : "A list of any of " + frame::enumerated(choices);
}

std::string attributes_table(const OpDescriptor& op) {
  std::vector<Words> rows;
  for (const AttributeSpec& spec : op.attributes) {
    rows.push_back({code(spec.name),
                    spec.required ? "Required" : std::visit(DefaultCell{}, spec.default_value),
                    values_cell(spec)});
  }
  return table({"Attribute", "Default", "Values"}, rows);
}

std::string slot_cell(const Slot& slot) {
  std::string type = slot.type ? slot.type->name() : "Any that the rules allow";
  switch (slot.coding) {
    case Slot::plain: return type;
    case Slot::one_scale: return type + ", with one scale";
    case Slot::offset: return type + ", with one scale and any zero point";
    case Slot::axis_scales: return type + ", with one scale or one for each index of an axis";
    case Slot::weights: break;
  }
  return type + ", with one scale or one for each output channel";
}

// What a kernel's author would not guess from the table of types.
std::string operand_notes(const Op& op) {
  std::string notes;
  Words labels;
  for (const Form& form : op.forms) {
    if (!form.opt_in_label.empty()) labels.push_back(code(form.opt_in_label));
  }
  if (!labels.empty()) {
    notes += text("\nA backend gets the cases of ", frame::enumerated(labels),
                  " [only if it names the type](../backends.md#opt-in-types).\n");
  }
  for (const Output& output : op.outputs) {
    if (!output.replaces) continue;
    notes += text("\nThe input ", code(op.inputs[*output.replaces].name), " and the output ",
                  code(output.name),
                  " are a [state](../backends.md#state), which a kernel gets as one buffer.\n");
  }
  return notes;
}

std::string header_cell(const Input& input) {
  if (input.presence == Input::required) return text(input.name);
  return text(input.name, input.presence == Input::optional ? " (optional)" : " (one or more)");
}

std::string types_table(const Op& op) {
  Words header{"Type of the case"};
  for (const Input& input : op.inputs) header.push_back(header_cell(input));
  for (const Output& output : op.outputs)
    header.push_back(text(output.name, output.counted_by.empty() ? "" : " (each output)"));
  const std::string as_data = text("That of ", op.inputs[op.data].name);
  std::vector<Words> rows;
  for (const Form& form : op.forms) {
    Words cells{op.label_of(form).empty() ? as_data : code(op.label_of(form))};
    for (const Slot& slot : form.slots)
      cells.push_back(!slot.type && cells.size() > op.inputs.size() ? as_data : slot_cell(slot));
    if (std::ranges::count(rows, cells) == 0) rows.push_back(cells);
  }
  return table(header, rows) + operand_notes(op);
}

// Empty if an element is only moved.
std::string steps_table(const Program& program) {
  if (program[program.behind(program.result)].operation == Operation::element) return "";
  std::vector<Words> rows;
  for (NodeId id = 0; id < program.size(); ++id) {
    if (program[id].operation == Operation::step)
      rows.push_back({code(program[id].label()), code(formula_of(program, id))});
  }
  return table({"Step", "Value"}, rows);
}

// Forms with the same steps share a table.
Words steps_tables(const OpDescriptor& op, const Output& output) {
  Words tables;
  std::vector<Words> users;
  for (const Form& form : op.declared->forms) {
    const std::string steps = steps_table(program_of(op, form, output.position));
    if (steps.empty()) continue;
    const auto place = static_cast<std::size_t>(std::ranges::find(tables, steps) - tables.begin());
    if (place == tables.size()) {
      tables.push_back(steps);
      users.emplace_back();
    }
    const std::string label = op.declared->label_of(form);
    const std::string user =
        text(label.empty() ? "f32, as an example," : label,
             form.path.is_taken ? text(" on the path \"", form.path.name, "\"") : "");
    if (std::ranges::count(users[place], user) == 0) users[place].push_back(user);
  }
  const std::string which = op.declared->outputs.size() > 1 ? text(output.name, " for ") : "";
  for (std::size_t i = 0; i < tables.size(); ++i)
    tables[i] = text("An element of ", which, frame::enumerated(users[i], "or"),
                     " takes these steps.\n\n", tables[i]);
  return tables;
}

std::string steps_tables(const OpDescriptor& op) {
  Words tables;
  for (const Output& output : op.declared->outputs)
    std::ranges::move(steps_tables(op, output), std::back_inserter(tables));
  return joined(tables, "\n");
}

std::string rules_table(const OpDescriptor& op) {
  std::vector<Words> rows;
  for (const Rule& rule : op.rules) rows.push_back({code(rule.id), text(rule.statement)});
  return "A case that breaks a C rule must be rejected. One that breaks a U rule is "
         "unspecified.\n\n" +
         table({"Id", "Rule"}, rows);
}

std::string levels_table(const Op& op) {
  std::vector<Words> rows;
  for (const Level level : {Level::disputed, Level::extended}) {
    for (const Caveat& caveat : op.caveats) {
      if (caveat.level == level) rows.push_back({code(name_of(level)), text("If ", caveat.when)});
    }
  }
  rows.push_back({"`core`", "Otherwise"});
  return "The first row that applies gives a valid case its [level](../running.md#levels).\n\n" +
         table({"Level", "When"}, rows);
}

std::string features_table(const OpDescriptor& op) {
  std::vector<Words> rows;
  for (const Feature& feature : op.features) {
    rows.push_back({code(feature.name),
                    text(feature.meaning,
                         feature.is_opt_in ? ". It is [opt-in](int8.md#opt-in-features)" : "")});
  }
  return table({"Feature", "Value"}, rows);
}

std::string parameters_table(const OpDescriptor& op) {
  const ParameterStruct own(op);
  if (own.members.empty())
    return "The op has no prepared parameters, so `.prepared = true` only keeps invalid cases "
           "away.\n";
  std::vector<Words> rows;
  for (const ParameterSpec& spec : op.declared->parameters) {
    Words types;
    for (const Member* member : own.with_tag(rows.size() + 1)) {
      types.push_back(text(
          code(text(member->type, spec.held == Held::list ? text("[", spec.capacity, "]") : "")),
          member->name == spec.name ? "" : " as " + code(member->name)));
    }
    rows.push_back(
        {text(rows.size() + 1), code(spec.name), joined(types, ", "), text(spec.meaning)});
  }
  return text("A bare kernel gets these from ", code(own.decoder), " in [", code(own.stem + ".h"),
              "](../../conformance/kit/include/assay/", own.stem, ".h).\n\n",
              table({"Tag", "Name", "Type in C", "Value"}, rows));
}

}  // namespace

std::vector<Section> sections_of(const OpDescriptor& op) {
  const Op* declared = op.declared;
  return {{"attributes", "Attributes", attributes_table(op)},
          {"types", "Types", declared ? types_table(*declared) : ""},
          {"steps", "Arithmetic", declared ? steps_tables(op) : ""},
          {"rules", "Rules", rules_table(op)},
          {"levels", "Levels", declared ? levels_table(*declared) : ""},
          {"features", "Features", features_table(op)},
          {"parameters", "Prepared parameters", declared ? parameters_table(op) : ""}};
}

}  // namespace assay::derive
