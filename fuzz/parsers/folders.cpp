// What is read from a folder or by its path: manifests, reports, requirements and .npz files.
#include <unistd.h>
#include <zip.h>

#include <filesystem>

#include "fuzz/parsers/parsers.h"
#include "reference/core/text.h"
#include "reference/registry/registry.h"
#include "reports/render/pages.h"
#include "reports/render/text_report.h"
#include "reports/store/requirements.h"
#include "reports/store/stored_report.h"
#include "vectors/export/npy.h"
#include "vectors/format/files.h"
#include "vectors/format/manifest.h"
#include "vectors/model/model_inputs.h"

namespace assay::parsers {
namespace {

namespace fs = std::filesystem;

class ScratchFolder {
 public:
  ScratchFolder() { fs::create_directories(path_); }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_ = fs::temp_directory_path() / text("assay-parser-", getpid());
};

const fs::path& folder_with(std::string_view name, const std::string& content) {
  static const ScratchFolder folder;
  write_file(folder.path() / name, content);
  return folder.path();
}

void read_a_manifest(const std::string& input) {
  const std::string written = to_text(read_manifest(folder_with(kManifestName, input)).value());
  require(to_text(read_manifest(folder_with(kManifestName, written)).value()) == written,
          "a written manifest reads back changed");
}

void read_a_report(const std::string& input) {
  const Report report = StoredReport(folder_with("report.json", input)).read();
  to_text(report, false);
  for (const auto render : {to_junit, to_markdown, to_html}) render({&report, 1});
}

void read_a_requirement_file(const std::string& input) {
  read_requirements(folder_with("require.jsonl", input) / "require.jsonl", all_ops());
}

std::vector<std::string> stored_files(std::string_view name) {
  std::vector<std::string> contents;
  for (const auto& file : fs::recursive_directory_iterator("conformance/tests/stored")) {
    if (file.path().filename() == name) contents.push_back(read_file(file.path()));
  }
  return contents;
}

void read_an_archive(const std::string& input) {
  read_inputs({folder_with("inputs.npz", input) / "inputs.npz"}, 1 << 24);
}

// As numpy.savez and numpy.savez_compressed write them.
std::vector<std::string> sample_archives() {
  const std::string array = to_npy(Tensor(kI32, {2, 3}));
  std::vector<std::string> files;
  for (const int method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
    const fs::path file = folder_with("seed.npz", "") / "seed.npz";
    zip_t* archive = zip_open(file.c_str(), ZIP_TRUNCATE, nullptr);
    for (const char* name : {"a.npy", "arr_1.npy"}) {
      zip_source_t* source = zip_source_buffer(archive, array.data(), array.size(), 0);
      zip_set_file_compression(archive, zip_file_add(archive, name, source, 0), method, 0);
    }
    zip_close(archive);
    files.push_back(read_file(file));
  }
  return files;
}

}  // namespace

Parser manifests() {
  return {"manifests", read_a_manifest, [] { return stored_files(kManifestName); }};
}

Parser requirements() {
  return {"requirements", read_a_requirement_file, [] { return stored_files("require.jsonl"); }};
}

Parser reports() {
  return {"reports", read_a_report, [] { return stored_files("report.json"); }};
}
Parser npz() { return {"npz", read_an_archive, sample_archives}; }

}  // namespace assay::parsers
