#include "reference/frame/statements.h"

#include <algorithm>
#include <utility>

namespace assay::frame {
namespace {

constexpr std::size_t kMostListedForms = 8;

std::string_view words_before(Input::Presence presence) {
  if (presence == Input::optional) return "an optional ";
  return presence == Input::variadic ? "one or more tensors " : "";
}

Words operand_names(const Op& op) {
  Words names;
  for (const Input& input : op.inputs) names.emplace_back(input.name);
  const std::string_view only = op.outputs.back().counted_by.empty() ? "the output" : "each output";
  for (const Output& output : op.outputs)
    names.emplace_back(op.outputs.size() == 1 ? only : output.name);
  return names;
}

void add_once(Words& words, std::string word) {
  if (std::ranges::count(words, word) == 0) words.push_back(std::move(word));
}

std::string any_type_statement(const Op& op, const Words& names) {
  std::string line =
      text(op.outputs.back().counted_by.empty() ? "The" : "Each", " output has the type of ",
           op.is_variadic() ? "every " : "", names[op.data]);
  if (op.forms[0].slots.back().type) line = text(names[op.data], " has any type");
  for (std::size_t i = 0; i < names.size(); ++i) {
    Words types;
    for (const Form& form : op.forms) {
      if (form.slots[i].type) add_once(types, form.slots[i].type->name());
    }
    if (!types.empty()) line += text(", and ", names[i], " is ", enumerated(types, "or"));
  }
  return line;
}

}  // namespace

std::string enumerated(const Words& words, std::string_view last) {
  std::string line;
  for (std::size_t i = 0; i < words.size(); ++i)
    line += text(i == 0 ? "" : text(i + 1 < words.size() ? "," : text(" ", last), " "), words[i]);
  return line;
}

std::string operands_statement(const Op& op) {
  Words names;
  for (const Input& input : op.inputs)
    names.push_back(text(words_before(input.presence), input.name));
  const std::string_view counted_by = op.outputs.back().counted_by;
  std::string count = text(op.outputs.size());
  if (!counted_by.empty())
    count =
        text(op.outputs.size() > 1 ? text(op.outputs.size() - 1, " + ") : "", "`", counted_by, "`");
  return text(names.size() == 1 && !op.is_variadic() ? "The input is " : "The inputs are ",
              enumerated(names), ", and there ",
              count == "1" ? "is one output" : text("are ", count, " outputs"));
}

std::string types_statement(const Op& op) {
  const Words names = operand_names(op);
  if (!op.forms[0].slots[op.data].type) return any_type_statement(op, names);
  if (op.forms.size() > kMostListedForms)
    return "The types are those of a row in the table of types";
  Words alike;
  Words mixed;
  for (const Form& form : op.forms) {
    Words types;
    for (const Slot& slot : form.slots) types.push_back(slot.type ? slot.type->name() : "any type");
    const bool is_alike = std::cmp_equal(std::ranges::count(types, types[0]), types.size());
    add_once(is_alike ? alike : mixed, is_alike ? types[0] : enumerated(types));
  }
  std::string ways;
  for (const std::string& way : mixed) ways += text(ways.empty() ? "" : "; or ", way);
  if (!alike.empty())
    ways += text(ways.empty() ? "" : "; or ", names.size() == 2 ? "both " : "all ",
                 enumerated(alike, "or"));
  return text(enumerated(names), " are ", ways);
}

std::string scales_statement(const Op& op) {
  const Words names = operand_names(op);
  Words scaled;
  Words by_axis;
  Words centred;
  std::string weights;
  bool has_offsets = false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const Form& form : op.forms) {
      const Slot& slot = form.slots[i];
      if (!slot.is_quantized() || slot.coding == Slot::weights) continue;
      if (op.forms[0].slots[i].coding == Slot::weights) {
        weights = text(". So has ", names[i], ", if it is ", slot.type->name());
        continue;
      }
      add_once(scaled, names[i]);
      if (slot.coding == Slot::axis_scales) add_once(by_axis, names[i]);
      if (!slot.has_zero_point()) add_once(centred, slot.type->name());
      has_offsets = has_offsets || slot.coding == Slot::offset;
    }
  }
  return text("When quantized, ", enumerated(scaled), scaled.size() == 1 ? " has" : " each have",
              " one positive, normal scale, and a zero point within the type",
              centred.empty() ? "" : text(", which is 0 for ", enumerated(centred)),
              has_offsets && !centred.empty() ? " unless the table of types allows any" : "",
              weights,
              by_axis.empty() ? ""
                              : text(". Instead, ", enumerated(by_axis),
                                     " may have such a pair for each index of an axis"));
}

}  // namespace assay::frame
