#include "reference/ir/print.h"

#include <algorithm>

#include "reference/core/text.h"

namespace assay::ir {
namespace {

void append_operation(std::string& out, const Operation& op, const std::string& indent) {
  out += text(indent, results_text(op), "\"", op.name, "\"(", names_text(op.operands), ")");
  if (!op.successors.empty()) out += text("[", listed(op.successors, std::identity()), "]");
  if (!op.properties.empty()) {
    out += op.properties[0].name.empty() ? text(" <", op.properties[0].value, ">")
                                         : text(" <{", properties_text(op.properties), "}>");
  }
  for (const Region& region : op.regions) {
    out += &region == op.regions.data() ? " ({\n" : ", {\n";
    for (const Block& block : region) {
      if (!block.label.empty())
        out += text(indent, block.label, "(", declarations_text(block.arguments), "):\n");
      for (const Operation& inner : block.operations) append_operation(out, inner, indent + "  ");
    }
    out += text(indent, &region == &op.regions.back() ? "})" : "}");
  }
  if (!op.attributes.empty()) out += text(" {", properties_text(op.attributes), "}");
  out += text(" : ", signature_text(op.operands, op.results), "\n");
}

}  // namespace

std::string names_text(const std::vector<Value>& values) {
  return listed(values, [](const Value& one) { return one.name; });
}

std::string types_text(const std::vector<Value>& values) {
  return listed(values, [](const Value& one) { return one.type.text; });
}

std::string declarations_text(const std::vector<Value>& values) {
  return listed(values, [](const Value& one) { return text(one.name, ": ", one.type.text); });
}

std::string results_text(const Operation& op) {
  std::vector<std::string> groups;
  for (const Value& result : op.results) {
    const std::size_t mark = result.name.find('#');
    if (mark == std::string::npos) {
      groups.push_back(result.name);
      continue;
    }
    const int count = std::stoi(result.name.substr(mark + 1)) + 1;
    if (count == 1) groups.emplace_back();
    groups.back() = text(result.name.substr(0, mark), ":", count);
  }
  return groups.empty() ? "" : listed(groups, std::identity()) + " = ";
}

std::string properties_text(const Properties& properties) {
  return listed(properties, [](const Property& one) {
    return one.value.empty() ? one.name : text(one.name, " = ", one.value);
  });
}

std::string signature_text(const std::vector<Value>& operands, const std::vector<Value>& results) {
  const bool needs_brackets = results.size() != 1 || results[0].type.text.starts_with('(');
  return text("(", types_text(operands), ") -> ", needs_brackets ? "(" : "", types_text(results),
              needs_brackets ? ")" : "");
}

std::string generic_text(const Operation& op) {
  std::string out;
  append_operation(out, op, "");
  return out;
}

}  // namespace assay::ir
