#include "vectors/format/vector_writer.h"

#include <utility>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {

namespace fs = std::filesystem;

namespace {

std::map<std::string, Manifest::File> files_listed_in(const fs::path& folder) {
  std::map<std::string, Manifest::File> files;
  for (const Manifest::File& file : read_manifest(folder).value_or(Manifest{}).files)
    files[file.name] = file;
  return files;
}

}  // namespace

VectorWriter::VectorWriter(const fs::path& folder)
    : staging_(folder), earlier_(files_listed_in(folder)) {}

bool VectorWriter::wrote_earlier(const std::string& name) const {
  const fs::path path = staging_.destination() / name;
  const auto listed = earlier_.find(name);
  return listed != earlier_.end() && fs::is_regular_file(path) && listed->second.matches(path);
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
  std::vector<std::string> published;
  for (auto& [name, file] : files_) {
    published.push_back(name);
    if (file.open) file.open->close();
    manifest.files.push_back({name, file.cases, sha256_of(staging_.staged(name))});
    const fs::path target = staging_.destination() / name;
    const bool is_the_same = fs::is_regular_file(target) && manifest.files.back().matches(target);
    if (is_taken(target) && !is_the_same && !wrote_earlier(name)) {
      throw Error(target.string() +
                  ": assay did not write this file, or it was edited since; move it away first");
    }
  }
  staging_.write(published.emplace_back(kManifestName), to_text(manifest));
  std::vector<std::string> removed;
  for (const auto& [name, file] : earlier_) {
    if (!files_.contains(name) && wrote_earlier(name)) removed.push_back(name);
  }
  staging_.commit({.published = published, .outdated = removed});
  return manifest;
}

}  // namespace assay
