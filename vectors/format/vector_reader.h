#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "vectors/format/case_json.h"
#include "vectors/format/manifest.h"

namespace assay {

// Streams the cases of a file, of standard input ("-"), or of a folder. In a folder with a
// manifest it reads the files listed there, after checking their hashes; in any other, *.jsonl.
class VectorReader {
 public:
  using Warn = std::function<void(const std::string&)>;

  VectorReader(const std::string& path, OpCatalog ops, Warn warn = [](const std::string&) {});

  // Throws Error for a bad line or a repeated id.
  std::optional<StoredCase> next();

  const std::optional<Manifest>& manifest() const { return manifest_; }
  double share_read() const;

 private:
  struct Place {
    std::uint32_t file;
    std::uint32_t line;
  };

  void list_folder(const std::filesystem::path& folder);
  void note_id(Json json, const std::string& id);

  OpCatalog ops_;
  std::optional<Manifest> manifest_;
  std::optional<Profile> profile_;  // for a case that names none
  std::vector<std::string> files_;
  Warn warn_;
  std::unordered_set<std::string> doubts_;
  std::size_t next_file_ = 0;
  std::optional<JsonReader> reader_;
  std::unordered_map<std::size_t, Place> ids_;  // by hash, to hold little for each
  std::uint64_t total_bytes_ = 0;
  std::uint64_t finished_bytes_ = 0;
};

}  // namespace assay
