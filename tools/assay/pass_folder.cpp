#include "tools/assay/pass_folder.h"

#include <fnmatch.h>

#include "reference/core/error.h"
#include "vectors/export/npy.h"
#include "vectors/format/files.h"
#include "vectors/format/staging.h"

namespace assay::cli {
namespace {

// It has the SHA-256 of each seeded input, which tells those from a user's files of the same names.
constexpr const char* kSeededInputs = ".assay-inputs";

bool is_named_for(const std::string& name, std::string_view role) {
  return fnmatch(text(role, "-+([0-9])-+([0-9]).npy").c_str(), name.c_str(), FNM_EXTMATCH) == 0;
}

bool is_among(const Words& files, const std::filesystem::path& file) {
  return std::ranges::any_of(files, [&](const std::string& one) {
    std::error_code is_gone;
    return std::filesystem::equivalent(one, file, is_gone);
  });
}

}  // namespace

void write_passes(const std::filesystem::path& path, const PassFiles& files, const Words& given) {
  const Staging folder(path);
  const std::string earlier = is_taken(path / kSeededInputs) ? read_file(path / kSeededInputs) : "";
  std::string seeded;
  Staging::Change change;
  for (const auto& [name, tensor] : files) {
    const std::string bytes = to_npy(tensor->tensor());
    folder.write(name, bytes);
    change.published.push_back(name);
    if (is_named_for(name, "input")) seeded += sha256_of_bytes(bytes) + "\n";
  }
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const std::string name = entry.path().filename();
    const bool is_replaced = std::ranges::count(change.published, name) > 0;
    const bool is_given = is_among(given, entry.path());
    if (is_named_for(name, "output")) {
      if (is_given)
        throw Error(entry.path().string() +
                    ": the new files would replace this; choose another --out");
    } else if (!is_named_for(name, "input")) {
      continue;
    } else if (const std::string hash = sha256_of(entry.path());
               (earlier + seeded).find(hash) == std::string::npos) {
      if (!is_replaced) continue;
      throw Error(entry.path().string() +
                  ": assay did not write this file, or it was edited since; move it away first");
    } else if (is_given) {
      seeded += hash + "\n";
      continue;
    }
    if (!is_replaced) change.outdated.push_back(name);
  }
  if (!seeded.empty()) folder.write(kSeededInputs, seeded);
  (seeded.empty() ? change.outdated : change.published).emplace_back(kSeededInputs);
  folder.commit(change);
}

}  // namespace assay::cli
