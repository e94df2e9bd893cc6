#include "vectors/format/vector_reader.h"

#include <algorithm>

#include "reference/core/error.h"
#include "vectors/format/files.h"

namespace assay {

namespace fs = std::filesystem;

VectorReader::VectorReader(const std::string& path, OpCatalog ops, Warn warn)
    : ops_(ops), warn_(std::move(warn)) {
  if (fs::is_directory(path)) {
    list_folder(path);
  } else {
    files_ = {path};
  }
  for (const std::string& file : files_) {
    total_bytes_ += fs::is_regular_file(file) ? fs::file_size(file) : 0;
  }
}

void VectorReader::list_folder(const fs::path& folder) {
  manifest_ = read_manifest(folder);
  std::vector<std::string> unlisted;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() != ".jsonl") continue;
    if (!manifest_ || !manifest_->lists(entry.path().filename())) unlisted.push_back(entry.path());
  }
  std::ranges::sort(unlisted);
  if (!manifest_) {
    files_.swap(unlisted);
    if (files_.empty()) throw Error(folder.string() + ": has no .jsonl files");
    return;
  }
  for (const std::string& file : unlisted)
    warn_(file + " is not in the folder's manifest, so it is left out");
  for (const Manifest::File& file : manifest_->files) {
    if (!file.name.ends_with(".jsonl")) continue;
    files_.push_back(folder / file.name);
    if (sha256_of(files_.back()) != file.sha256) {
      throw Error(text(files_.back(), ": its SHA-256 does not match ", kManifestName,
                       ": it was edited, cut short, or had its line ends rewritten"));
    }
  }
  if (files_.empty() && !manifest_->files.empty())
    throw Error(folder.string() + ": is an export for other tools; assay reads only jsonl");
}

std::optional<StoredCase> VectorReader::next() {
  while (true) {
    if (const std::optional<Json> json = reader_ ? reader_->next() : std::nullopt) {
      StoredCase stored = read_case(*json, ops_);
      if (!id_hashes_.insert(std::hash<std::string>{}(stored.test.id)).second) {
        json->fail(text("the id \"", stored.test.id, "\" is repeated"));
      }
      const std::optional<std::string> doubt = doubt_about_keys(*json, *stored.test.op);
      if (doubt && doubts_.insert(*doubt).second) warn_(text(stored.place, ": ", *doubt));
      return stored;
    }
    if (next_file_ == files_.size()) return std::nullopt;
    finished_bytes_ += reader_ ? reader_->position().offset : 0;
    reader_.emplace(files_[next_file_++]);
  }
}

double VectorReader::share_read() const {
  if (!reader_ || total_bytes_ == 0) return 0;
  return static_cast<double>(finished_bytes_ + reader_->position().offset) /
         static_cast<double>(total_bytes_);
}

}  // namespace assay
