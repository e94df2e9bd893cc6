#include "reports/store/requirements.h"

#include "reference/core/error.h"
#include "vectors/format/case_json.h"

namespace assay {

std::vector<Requirement> read_requirements(const std::string& path, OpCatalog ops) {
  std::vector<Requirement> required;
  JsonReader reader(path, kMaxListFileBytes);
  while (const std::optional<Json> json = reader.next()) {
    json->allow_only("key", {"op", "type", "cases", "comment"});
    const OpDescriptor& op = read_op(json->at("op"), ops);
    required.push_back(
        {{std::string(op.name), read_type_name(json->at("type"), op)},
         static_cast<std::uint64_t>(json->at("cases").integer("\"cases\"", 0, UINT64_MAX))});
  }
  if (required.empty()) throw Error(path + ": requires nothing");
  return required;
}

std::string pinned_requirements(const Report& report) {
  std::string lines;
  for (const auto& [subject, tally] : report.by_type) {
    if (tally.judged() == 0 || subject.type == "none") continue;
    JsonWriter out;
    out.begin_object().member("op", subject.op).member("type", subject.type);
    lines += out.member("cases", report.covered(subject)).end_object().line();
  }
  return lines;
}

}  // namespace assay
