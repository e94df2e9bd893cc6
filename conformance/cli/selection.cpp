#include "conformance/cli/selection.h"

#include <fmt/format.h>

#include "reference/core/error.h"
#include "reference/registry/registry.h"
#include "reports/wording.h"
#include "vectors/format/files.h"
#include "vectors/suite/suite.h"

namespace assay::cli {

Profile chosen_profile(const SelectOptions& options) {
  return options.profile.empty() ? kDefaultProfile : find_profile(options.profile);
}

void warn(const std::string& message) { fmt::print(stderr, "assay: {}\n", printable(message)); }

VectorReader open_vectors(const std::string& path) { return {path, all_ops(), warn}; }

std::string sha256_of_vectors(const std::string& path) {
  if (path.empty()) return "";
  if (std::filesystem::is_regular_file(path)) return sha256_of(path);
  if (!std::filesystem::is_directory(path))
    throw Error("--shard needs a file or a folder of vectors, so that shards can be matched");
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.path().extension() == ".jsonl") files[entry.path()] = sha256_of(entry.path());
  }
  std::string all;
  for (const auto& [name, sha256] : files) all += (all.empty() ? "" : " ") + sha256;
  return all;
}

void SelectedCases::warn_of_idle_filters() const {
  for (const std::string& glob : source->selection().idle_globs()) warn("no id matches " + glob);
}

SelectedCases select_cases(const SelectOptions& options, const VectorReader::Warn& on_doubt) {
  const Profile profile = chosen_profile(options);
  Selection selection{.globs = options.filters};
  for (const std::string& name : options.ops) selection.ops.push_back(&find_op(all_ops(), name));
  if (options.vectors.empty()) {
    const Suite& suite = find_suite(options.suite);
    return {std::make_unique<SuiteCases>(suite, selection, options.seed, profile),
            {std::string(suite.name), kSuiteVersion, std::string(profile.name), options.seed}};
  }
  VectorReader reader(options.vectors, all_ops(), on_doubt);
  const Provenance provenance = reader.manifest() ? reader.manifest()->provenance
                                                  : Provenance{"", 0, std::string(profile.name)};
  return {std::make_unique<StoredCases>(std::move(reader), selection, profile), provenance};
}

}  // namespace assay::cli
