#include "tools/deriver/builtins.h"

#include <algorithm>

#include "reference/frame/op.h"
#include "tools/deriver/words.h"

namespace assay::derive {
namespace {

std::string_view word_for(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::boolean: return "boolean";
    case AttributeKind::integer: return "integer";
    case AttributeKind::real: return "real";
    case AttributeKind::text: return "text";
    case AttributeKind::integers: return "integers";
    case AttributeKind::words: break;
  }
  return "words";
}

std::string option_object(const OpDescriptor& op, const frame::Option& option) {
  const auto spec = std::ranges::find(op.attributes, option.attribute, &AttributeSpec::name);
  std::string_view kind = option.attribute.empty() ? "byte" : "no such attribute";
  if (option.is_retired) kind = "retired";
  Words choices;
  if (spec != op.attributes.end()) {
    kind = word_for(spec->kind);
    for (const std::string_view choice : spec->choices) choices.push_back(text("\"", choice, "\""));
  }
  return text(R"({"field":")", option.field.empty() ? option.attribute : option.field,
              R"(","kind":")", kind, R"(","default":)", option.defaults_to_one ? 1 : 0,
              R"(,"choices":[)", joined(choices, ","), "]}");
}

}  // namespace

std::string builtin_lines(OpCatalog ops) {
  std::string lines;
  for (const OpDescriptor* op : ops) {
    const frame::Builtin* builtin = frame::builtin_of(*op);
    if (!builtin) continue;
    Words options;
    for (const frame::Option& one : builtin->options) options.push_back(option_object(*op, one));
    lines += text(R"({"op":")", op->name, R"(","name":")", builtin->name, R"(","code":)",
                  builtin->code, R"(,"table":")", builtin->options_table, R"(","type":)",
                  builtin->options_type, R"(,"options":[)", joined(options, ","), "]}\n");
  }
  return lines;
}

}  // namespace assay::derive
