#include "vectors/format/manifest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reference/core/error.h"
#include "reference/core/text.h"
#include "vectors/format/files.h"
#include "vectors/format/tensor_json.h"

namespace assay {
namespace {

// An export may have several files for each case.
constexpr std::size_t kMaxManifestBytes = std::size_t{512} << 20;

Manifest::File read_file_entry(Json json) {
  const std::string name(json.at("name").string("\"name\""));
  if (name.find('/') != std::string::npos) {
    json.at("name").fail_wanting("\"name\"", "a file of this folder");
  }
  return {name, static_cast<std::uint64_t>(json.at("cases").integer("\"cases\"", 0, UINT64_MAX)),
          std::string(json.at("sha256").string("\"sha256\""))};
}

template <typename T>
std::string json_of(const T& value) {
  return JsonWriter().value(value).text();
}

}  // namespace

bool Manifest::File::matches(const std::filesystem::path& path) const {
  return sha256_of(path) == sha256 ||
         (name.ends_with(".jsonl") && sha256_without_returns(path) == sha256);
}

std::optional<Manifest> read_manifest(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kManifestName;
  if (!std::filesystem::exists(path)) return std::nullopt;
  JsonReader reader(path, kMaxManifestBytes);
  const std::optional<Json> json = reader.next(kMaxManifestBytes);
  if (!json) throw Error(path.string() + ": is empty");
  const Json version = json->at("format_version");
  if (const auto number = version.integer("\"format_version\"", 1, INT32_MAX);
      number > kFormatVersion) {
    version.fail(text("format version ", static_cast<int>(number), " is newer than ",
                      kFormatVersion, ", the last that this assay reads"));
  }
  const auto untested = json->find("untested");
  const auto read_part = [](Json part) { return std::string(part.string("a part of a model")); };
  return Manifest{
      {std::string(json->at("suite").string("\"suite\"")),
       static_cast<int>(json->at("suite_version").integer("\"suite_version\"", 0, INT32_MAX)),
       std::string(json->at("profile").string("\"profile\"")),
       static_cast<std::uint64_t>(json->at("seed").integer("\"seed\"", 0, UINT64_MAX)),
       untested ? read_list(*untested, "\"untested\"", read_part, SIZE_MAX) : Words{}},
      read_list(json->at("files"), "\"files\"", read_file_entry, SIZE_MAX)};
}

// One file a line, so that a change to a checked-in folder reads well as a diff.
std::string to_text(const Manifest& manifest) {
  std::vector<std::string> files;
  for (const Manifest::File& file : manifest.files) {
    JsonWriter out;
    out.begin_object().member("name", file.name).member("cases", file.cases);
    files.push_back(out.member("sha256", file.sha256).end_object().text());
  }
  const Provenance& from = manifest.provenance;
  const std::string untested =
      from.untested.empty()
          ? ""
          : text("\n  \"untested\": ", JsonWriter().list(from.untested).text(), ",");
  return fmt::format(R"({{
  "format_version": {},
  "suite": {},
  "suite_version": {},
  "profile": {},
  "seed": {},{}
  "files": [
    {}
  ]
}}
)",
                     kFormatVersion, json_of(from.suite), from.suite_version, json_of(from.profile),
                     from.seed, untested, fmt::join(files, ",\n    "));
}

}  // namespace assay
