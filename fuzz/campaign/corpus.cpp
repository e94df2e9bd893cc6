#include "fuzz/campaign/corpus.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "reference/core/error.h"
#include "reference/registry/registry.h"
#include "vectors/format/digest.h"
#include "vectors/format/files.h"
#include "vectors/format/staging.h"

namespace assay {

namespace fs = std::filesystem;

Corpus::Corpus(fs::path folder) : folder_(std::move(folder)) {
  std::error_code reported_below;
  fs::create_directories(folder_, reported_below);
  if (access((folder_ / ".").c_str(), W_OK) != 0) fail_on_file(folder_, "write in this folder");
  if (fs::exists(folder_ / kManifestName)) {
    throw Error(text(folder_.string(), ": its ", kManifestName,
                     " would leave new entries out; copy the .jsonl files to another folder"));
  }
}

std::vector<Corpus::Entry> Corpus::read(const Completion& complete,
                                        const VectorReader::Warn& warn) const {
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == ".jsonl") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  std::vector<Entry> entries;
  HeldCases held("the corpus", complete);
  for (const std::string& file : files) {
    try {
      VectorReader reader(file, all_ops(), warn);
      while (std::optional<StoredCase> stored = reader.next())
        entries.push_back({held.complete(std::move(*stored)), file});
    } catch (const Error&) {
      // Another campaign may have just replaced it by a smaller one.
      if (fs::exists(file)) throw;
    }
  }
  return entries;
}

// It has no "expected", so that it replays under any profile.
std::pair<std::string, bool> Corpus::add(const Case& test, const std::string& comment) const {
  const std::string name =
      text(test.op->name, "-", to_text(Digest{fingerprint_of(test)}), ".jsonl");
  if (fs::exists(folder_ / name)) return {folder_ / name, false};
  JsonWriter out;
  write_members(out.begin_object(), test);
  write_whole_file(folder_ / name, out.member("comment", comment).end_object().line());
  return {folder_ / name, true};
}

}  // namespace assay
