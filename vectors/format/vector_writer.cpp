#include "vectors/format/vector_writer.h"

#include <utility>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {

namespace fs = std::filesystem;

namespace {

std::map<std::string, std::string> hashes_in(const fs::path& folder) {
  std::map<std::string, std::string> hashes;
  for (const Manifest::File& file : read_manifest(folder).value_or(Manifest{}).files)
    hashes[file.name] = file.sha256;
  return hashes;
}

}  // namespace

VectorWriter::VectorWriter(const fs::path& folder)
    : earlier_(hashes_in(folder)), staging_(folder) {}

bool VectorWriter::wrote_earlier(const std::string& name) const {
  const fs::path path = staging_.destination() / name;
  const auto listed = earlier_.find(name);
  return listed != earlier_.end() && fs::exists(path) && listed->second == sha256_of(path);
}

void VectorWriter::append(const std::string& name, std::string_view content, std::uint64_t cases) {
  StagedFile& file = files_[name];
  if (!file.open) file.open.emplace(staging_.staged(name));
  file.open->write(content);
  file.cases += cases;
}

void VectorWriter::write(const std::string& name, std::string_view content) {
  staging_.write(name, content);
  files_.try_emplace(name);
}

Manifest VectorWriter::commit(Provenance provenance) {
  Manifest manifest{std::move(provenance), {}};
  for (auto& [name, file] : files_) {
    if (file.open) file.open->close();
    manifest.files.push_back({name, file.cases, sha256_of(staging_.staged(name))});
    const fs::path target = staging_.destination() / name;
    if (fs::exists(target) && !wrote_earlier(name) &&
        sha256_of(target) != manifest.files.back().sha256) {
      throw Error(target.string() +
                  ": assay did not write this file, or it was edited since; move it away first");
    }
  }
  staging_.write(kManifestName, to_text(manifest));
  for (const Manifest::File& file : manifest.files) staging_.publish(file.name);
  staging_.publish(kManifestName);
  for (const auto& [name, sha256] : earlier_) {
    if (!files_.contains(name) && wrote_earlier(name)) fs::remove(staging_.destination() / name);
  }
  return manifest;
}

}  // namespace assay
