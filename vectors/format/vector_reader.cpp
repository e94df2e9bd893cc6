#include "vectors/format/vector_reader.h"

#include <algorithm>
#include <set>

#include "reference/core/error.h"
#include "reference/profiles/profiles.h"
#include "vectors/format/files.h"

namespace assay {

namespace fs = std::filesystem;

namespace {

// Before anything hashes it. 0 for a pipe.
std::uint64_t checked_size(const std::string& file) {
  const std::uint64_t size = fs::is_regular_file(file) ? fs::file_size(file) : 0;
  limit_file_size(file, size, kMaxFileBytes);
  return size;
}

// A file that is named alone still has the profile of the folder that it was written for.
std::optional<Profile> profile_of_its_folder(const fs::path& file) {
  try {
    const Manifest manifest = read_manifest(file.parent_path()).value_or(Manifest{});
    if (std::ranges::count(manifest.files, file.filename().string(), &Manifest::File::name) > 0)
      return find_profile(manifest.provenance.profile);
  } catch (const Error&) {
    return std::nullopt;  // the manifest of some other program
  }
  return std::nullopt;
}

}  // namespace

VectorReader::VectorReader(const std::string& path, OpCatalog ops, Warn warn)
    : ops_(ops), warn_(std::move(warn)) {
  if (fs::is_directory(path)) {
    list_folder(path);
  } else {
    files_ = {path};
    if (fs::is_regular_file(path)) profile_ = profile_of_its_folder(path);
  }
  for (const std::string& file : files_) total_bytes_ += checked_size(file);
}

void VectorReader::list_folder(const fs::path& folder) {
  manifest_ = read_manifest(folder);
  std::set<std::string> unlisted;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".jsonl") unlisted.insert(entry.path());
  }
  if (!manifest_) {
    files_.assign(unlisted.begin(), unlisted.end());
    if (files_.empty()) throw Error(folder.string() + ": has no .jsonl files");
    return;
  }
  try {
    profile_ = find_profile(manifest_->provenance.profile);
  } catch (const Error& error) {
    throw Error(text((folder / kManifestName).string(), ": ", error.what()));
  }
  for (const Manifest::File& file : manifest_->files) {
    if (!file.name.ends_with(".jsonl")) continue;
    files_.push_back(folder / file.name);
    unlisted.erase(files_.back());
    checked_size(files_.back());
    if (!file.matches(files_.back())) {
      throw Error(
          text(files_.back(), ": its SHA-256 does not match ", kManifestName,
               ": it was edited, or `assay gen` was cut short; to use it as it is, name the file"));
    }
  }
  for (const std::string& file : unlisted)
    warn_(file + " is not in the folder's manifest, so it is left out");
  if (files_.empty() && !manifest_->files.empty())
    throw Error(folder.string() + ": is an export for other tools; assay reads only jsonl");
}

void VectorReader::note_id(Json json, const std::string& id) {
  const Place here{static_cast<std::uint32_t>(next_file_ - 1), json.line()};
  const auto [first, is_new] = ids_.emplace(std::hash<std::string>{}(id), here);
  if (is_new) return;
  const auto [file, line] = first->second;
  json.fail(text("the id \"", id, "\" is repeated; it is first at ",
                 file == here.file ? "line " : files_[file] + ":", line));
}

std::optional<StoredCase> VectorReader::next() {
  while (true) {
    if (const std::optional<Json> json = reader_ ? reader_->next() : std::nullopt) {
      StoredCase stored = read_case(*json, ops_);
      if (!stored.profile) stored.profile = profile_;
      note_id(*json, stored.test.id);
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
