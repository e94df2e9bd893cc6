#include "vectors/format/vector_writer.h"

#include <algorithm>
#include <utility>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {

namespace fs = std::filesystem;

VectorWriter::VectorWriter(const fs::path& folder)
    : earlier_(read_manifest(folder)), staging_(folder) {}

bool VectorWriter::wrote_earlier(const std::string& name) const {
  const fs::path path = staging_.destination() / name;
  return earlier_ && fs::exists(path) &&
         std::ranges::any_of(earlier_->files, [&](const Manifest::File& file) {
           return file.name == name && file.sha256 == sha256_of(path);
         });
}

void VectorWriter::append(const std::string& name, std::string_view content, std::uint64_t cases) {
  auto open = files_.find(name);
  if (open == files_.end()) {
    open = files_.emplace(name, OpenFile{OutputFile(staging_.staged(name))}).first;
  }
  open->second.file.write(content);
  open->second.cases += cases;
}

Manifest VectorWriter::commit(Provenance provenance) {
  Manifest manifest{std::move(provenance), {}};
  for (auto& [name, open] : files_) {
    open.file.close();
    manifest.files.push_back({name, open.cases, sha256_of(staging_.staged(name))});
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
  for (const Manifest::File& old : earlier_.value_or(Manifest{}).files) {
    if (!manifest.lists(old.name) && wrote_earlier(old.name)) {
      fs::remove(staging_.destination() / old.name);
    }
  }
  return manifest;
}

}  // namespace assay
