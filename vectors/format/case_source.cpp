#include "vectors/format/case_source.h"

#include "vectors/format/layer_summary.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

namespace assay {
namespace {

bool matches(const std::string& glob, const std::string& id) {
  return fnmatch(glob.c_str(), id.c_str(), 0) == 0;
}

}  // namespace

bool Selection::takes(const OpDescriptor& op) const {
  return ops.empty() || std::ranges::count(ops, &op) > 0;
}

bool Selection::takes_type(const std::string& type) const {
  return types.empty() || std::ranges::count(types, type) > 0;
}

bool Selection::takes(const std::string& id) const {
  return globs.empty() ||
         std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, id); });
}

bool Selection::takes_any_case_of(std::string_view part) const {
  return std::ranges::any_of(kLayerCaseNames, [&](std::string_view name) {
    return takes(text("OP/TYPE/", part, "/", name, "-0"));
  });
}

std::set<std::string> Selection::terms() const {
  std::set<std::string> all;
  for (const OpDescriptor* op : ops) all.insert(text("--op ", op->name));
  for (const std::string& type : types) all.insert("--type " + type);
  for (const std::string& glob : globs) all.insert("--filter " + glob);
  return all;
}

void Selection::cross_off(std::set<std::string>& terms, std::string_view op,
                          const std::string& type, const std::string& id) const {
  if (terms.empty()) return;
  terms.erase(text("--op ", op));
  terms.erase("--type " + type);
  for (const std::string& glob : globs) {
    if (matches(glob, id)) terms.erase("--filter " + glob);
  }
}

std::string glob_for(std::string_view id) {
  std::string glob;
  for (const char c : id) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') glob += '\\';
    glob += c;
  }
  return glob;
}

StoredCases::StoredCases(VectorReader reader, Selection selection, Completion complete)
    : reader_(std::move(reader)),
      selection_(std::move(selection)),
      complete_(std::move(complete)) {}

std::optional<PendingCase> StoredCases::next() {
  while (std::optional<StoredCase> stored = reader_.next()) {
    const OpDescriptor* op = stored->test.op;
    const std::string type = stored->test.type_name();
    if (!selection_.takes(*op) || !selection_.takes_type(type) ||
        !selection_.takes(stored->test.id))
      continue;
    const std::size_t lanes = stored->test.input_lanes();
    const bool is_unspecified =
        stored->expected && std::holds_alternative<Unspecified>(*stored->expected);
    return PendingCase{op, type,
                       [stored = std::move(*stored), complete = complete_]() mutable {
                         return complete(std::move(stored));
                       },
                       lanes, is_unspecified};
  }
  return std::nullopt;
}

}  // namespace assay
