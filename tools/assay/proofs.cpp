#include "tools/assay/proofs.h"

#include <fmt/format.h>

#include "reference/affine/parse.h"
#include "reference/core/error.h"
#include "vectors/format/files.h"

namespace assay::cli {

namespace fs = std::filesystem;

affine::Map read_map_argument(const std::string& argument, const std::string& role) {
  std::error_code not_a_path;
  if (argument != "-" && !fs::exists(argument, not_a_path))
    return affine::parse_or_throw(argument, role);
  std::string source(affine::kMaxMapBytes + 1, '\0');
  source.resize(open_for_reading(argument == "-" ? "/dev/stdin" : argument)
                    ->read(source.data(), std::ssize(source))
                    .gcount());
  return affine::parse_or_throw(source, argument == "-" ? "<stdin>" : argument);
}

QueryFiles::QueryFiles(const std::string& folder) {
  if (folder.empty()) return;
  // Queries of an earlier run would pass for this one's.
  if (!staging_.emplace(folder).is_destination_empty())
    throw Error(folder + ": --smt needs a new or empty folder");
}

QueryLog QueryFiles::log() {
  if (!staging_) return {};
  return [this](std::string_view name, const std::string& script) {
    names_.push_back(fmt::format("{:05}-{}.smt2", names_.size() + 1, name));
    staging_->write(names_.back(), script);
  };
}

void QueryFiles::commit() {
  if (staging_) staging_->commit({.published = names_});
}

affine::ProverOptions prover_options(const ProofOptions& options, QueryFiles& queries) {
  return {options.certify || !options.smt.empty(),
          options.budget.value_or(affine::ProverOptions::kDefaultWork), queries.log()};
}

}  // namespace assay::cli
