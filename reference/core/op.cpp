#include "reference/core/op.h"

#include <utility>

#include "reference/core/error.h"
#include "reference/core/spelling.h"

namespace assay {

const OpDescriptor& find_op(OpCatalog catalog, std::string_view name) {
  std::vector<std::string_view> names;
  for (const OpDescriptor* op : catalog) {
    if (same_letters(op->name, name)) return *op;
    names.push_back(op->name);
  }
  throw Error(unknown_name("op", name, names));
}

Golden make_golden(Case test, const Profile& profile) {
  Expectation expected = test.op->evaluate(test, profile, nullptr);
  Level level = Level::invalid;
  if (std::holds_alternative<Unspecified>(expected)) {
    level = Level::disputed;
  } else if (!std::holds_alternative<Reject>(expected)) {
    level = test.op->level(test);
  }
  return {std::move(test), level, std::move(expected)};
}

}  // namespace assay
