#pragma once

#include <map>
#include <optional>
#include <string>

#include "reference/core/case.h"
#include "vectors/format/files.h"
#include "vectors/format/manifest.h"
#include "vectors/format/staging.h"

namespace assay {

// Writes a folder of vectors and its manifest. Nothing in the folder changes before `commit`, and
// only files that its earlier manifest vouches for are ever replaced or removed.
class VectorWriter {
 public:
  explicit VectorWriter(const std::filesystem::path& folder);

  void append(const std::string& name, std::string_view content, std::uint64_t cases);
  // A whole file at once, of which there may be more than can stay open.
  void write(const std::string& name, std::string_view content);
  Manifest commit(Provenance provenance);

 private:
  struct StagedFile {
    std::optional<OutputFile> open = {};
    std::uint64_t cases = 0;
  };

  bool wrote_earlier(const std::string& name) const;

  Staging staging_;
  std::map<std::string, Manifest::File> earlier_;  // by the folder's manifest
  std::map<std::string, StagedFile> files_;
};

}  // namespace assay
