#include "vectors/format/answer.h"

#include "reference/core/operand_limit.h"
#include "vectors/format/digest.h"
#include "vectors/format/tensor_json.h"

namespace assay {
namespace {

Integers read_row(Json row) {
  return read_list(row, "a row", [](Json entry) {
    return static_cast<std::int64_t>(entry.integer("an entry of a row", INT64_MIN, INT64_MAX));
  });
}

void write_computed(JsonWriter& out, const Computed& computed) {
  if (computed.digest) out.member("digest", to_text(*computed.digest));
  if (!computed.outputs.empty() || (!computed.map && !computed.digest && computed.rows.empty())) {
    write_json(out.key("outputs"), computed.outputs);
  }
  if (computed.map) out.member("map", *computed.map);
  if (computed.rows.empty()) return;
  out.key("rows").begin_array();
  for (const Integers& row : computed.rows) out.list(row);
  out.end_array();
}

}  // namespace

Answer read_answer(Json json) {
  const auto outputs = json.find("outputs");
  const auto map = json.find("map");
  const auto rows = json.find("rows");
  const auto digest = json.find("digest");
  const auto error = json.find("error");
  const auto unsupported = json.find("unsupported");
  if ((outputs || map || rows || digest ? 1 : 0) + (error ? 1 : 0) + (unsupported ? 1 : 0) != 1) {
    json.fail(R"(a result has one of "outputs", "map", "digest", "error" and "unsupported")");
  }
  if (error) return Refused{std::string(error->string("\"error\""))};
  if (unsupported) return Declined{std::string(unsupported->string("\"unsupported\""))};
  Computed computed;
  if (outputs)
    computed.outputs = read_list(*outputs, "\"outputs\"", read_tensor, kMaxTensorsInAList);
  if (map) computed.map = map->string("\"map\"");
  if (rows) computed.rows = read_list(*rows, "\"rows\"", read_row);
  if (digest) computed.digest = read_digest(*digest);
  return computed;
}

void write_members(JsonWriter& out, const Answer& answer) {
  if (const auto* refused = std::get_if<Refused>(&answer)) {
    out.member("error", refused->message);
  } else if (const auto* declined = std::get_if<Declined>(&answer)) {
    out.member("unsupported", declined->message);
  } else {
    write_computed(out, std::get<Computed>(answer));
  }
}

}  // namespace assay
