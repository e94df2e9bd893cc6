#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay {

inline constexpr int kFormatVersion = 1;
inline constexpr std::string_view kManifestName = "manifest.json";

// Where a folder's vectors came from. Those made from a user's own cases have no suite.
struct Provenance {
  std::string suite;
  int suite_version = 0;
  std::string profile;
  std::uint64_t seed = 0;
  std::vector<std::string> untested = {};  // the selected parts of a model that have no cases
};

struct Manifest {
  struct File {
    // Whether the file there has this hash, whatever its line ends.
    bool matches(const std::filesystem::path& path) const;

    std::string name;
    std::uint64_t cases = 0;
    std::string sha256;
  };

  Provenance provenance;
  std::vector<File> files;
};

// Nothing if the folder has none.
std::optional<Manifest> read_manifest(const std::filesystem::path& folder);
std::string to_text(const Manifest& manifest);

}  // namespace assay
