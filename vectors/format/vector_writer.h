#pragma once

#include <map>
#include <optional>
#include <string>

#include "reference/core/case.h"
#include "vectors/format/files.h"
#include "vectors/format/manifest.h"

namespace assay {

// Writes a folder of vectors and its manifest. Nothing in the folder changes before `commit`, and
// only files that its earlier manifest vouches for are ever replaced or removed.
class VectorWriter {
 public:
  explicit VectorWriter(const std::filesystem::path& folder);

  void append(const std::string& name, std::string_view content, std::uint64_t cases);
  Manifest commit(Provenance provenance);

 private:
  struct OpenFile {
    OutputFile file;
    std::uint64_t cases = 0;
  };

  bool wrote_earlier(const std::string& name) const;

  std::optional<Manifest> earlier_;
  Staging staging_;
  std::map<std::string, OpenFile> files_;
};

}  // namespace assay
