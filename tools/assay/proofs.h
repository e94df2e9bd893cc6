// What `flatten` and `prove` share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/affine/prover.h"
#include "reports/record/report.h"
#include "tools/assay/commands.h"
#include "vectors/format/staging.h"

namespace assay::cli {

// The text itself, or a file that holds it, or "-". Errors start with the file, or else `role`.
affine::Map read_map_argument(const std::string& argument, const std::string& role);

// The folder behind --smt: NUMBER-NAME.smt2 for each query.
class QueryFiles {
 public:
  explicit QueryFiles(const std::string& folder);

  QueryLog log();
  void commit();

 private:
  std::optional<Staging> staging_;
  std::vector<std::string> names_;
};

affine::ProverOptions prover_options(const ProofOptions& options, QueryFiles& queries);

bool asks_about_functions(const ProofOptions& options);
int prove_functions(const ProofOptions& options);

constexpr int exit_status(Proof verdict) {
  if (verdict == Proof::proved) return exit_status_of(Conclusion::conforms);
  return exit_status_of(verdict == Proof::refuted ? Conclusion::fails : Conclusion::unknown);
}

}  // namespace assay::cli
