#include "reference/core/op.h"

#include <utility>

#include "reference/core/concatenate.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"

namespace assay {

std::string OpDescriptor::input_name(std::size_t position) const {
  if (is_variadic && position + 1 >= input_roles.size())
    return text(input_roles.back(), position + 1 - input_roles.size());
  return position < input_roles.size() ? text(input_roles[position]) : text("input ", position);
}

const OpDescriptor& find_op(OpCatalog catalog, std::string_view name) {
  std::vector<std::string_view> names;
  for (const OpDescriptor* op : catalog) {
    if (same_letters(op->name, name)) return *op;
    names.push_back(op->name);
  }
  throw Error(unknown_name("op", name, names));
}

std::string find_type_name(const OpDescriptor& op, std::string_view name) {
  for (const std::string_view subject : concatenate(op.subjects, op.opt_in_types)) {
    if (same_letters(subject, name)) return std::string(subject);
  }
  const std::optional<ElementType> type = ElementType::named(name);
  if (type && op.subjects.empty()) return type->name();
  std::vector<std::string_view> usual{"i8", "ui8", "i16", "i32", "i64", "f32"};
  for (const std::string_view own : op.opt_in_types) std::erase(usual, own);
  throw Error(unknown_name(
      "type", name, op.subjects.empty() ? concatenate(usual, op.opt_in_types) : op.subjects));
}

bool has_answer_under(const Case& any, const Profile& profile) {
  return any.op->has_answer(any) ||
         (!profile.is_default() &&
          std::holds_alternative<ExpectedOutputs>(any.op->evaluate(any, profile, nullptr)));
}

Golden make_golden(Case test, const Profile& profile) {
  Expectation expected = test.op->evaluate(test, profile, nullptr);
  Level level = Level::invalid;
  if (std::holds_alternative<Unspecified>(expected)) {
    level = Level::disputed;
  } else if (!std::holds_alternative<Reject>(expected)) {
    level = test.op->level(test);
  }
  return {std::move(test), level, std::move(expected), profile};
}

}  // namespace assay
