#include "reports/store/requirements.h"

#include "reference/core/error.h"
#include "vectors/format/case_json.h"

namespace assay {

Requirements read_requirements(const std::string& path, OpCatalog ops) {
  Requirements required;
  JsonReader reader(path, kMaxListFileBytes);
  while (const std::optional<Json> json = reader.next()) {
    json->allow_only("key", {"op", "type", "cases", "suite_version", "comment"});
    const std::optional<Json> version = json->find("suite_version");
    required.suite_version = std::min(
        required.suite_version,
        version ? static_cast<int>(version->integer("\"suite_version\"", 1, INT32_MAX)) : 1);
    const OpDescriptor& op = read_op(json->at("op"), ops);
    required.lines.push_back(
        {{std::string(op.name), read_type_name(json->at("type"), op)},
         static_cast<std::uint64_t>(json->at("cases").integer("\"cases\"", 0, UINT64_MAX))});
  }
  if (required.lines.empty()) throw Error(path + ": requires nothing");
  return required;
}

std::string pinned_requirements(const Report& report) {
  std::string lines;
  for (const auto& [subject, tally] : report.by_type) {
    if (tally.judged() == 0 || subject.type == "none") continue;
    JsonWriter out;
    out.begin_object().member("op", subject.op).member("type", subject.type);
    out.member("cases", report.covered(subject));
    if (report.context.suite_version > 0) out.member("suite_version", report.context.suite_version);
    lines += out.end_object().line();
  }
  return lines;
}

}  // namespace assay
