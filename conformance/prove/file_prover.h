// Proves each function of a file against another file, or against what passes make of it.
#pragma once

#include "conformance/prove/mlir_file.h"
#include "oracle/refinement/refiner.h"

namespace assay::ir {

struct FunctionProof {
  std::string name;
  const Operation* original;
  Refinement
      refinement;  // refuted without a counterexample if mlir-opt crashed, or its output is invalid
  std::string pass = {};              // the first at fault
  const Operation* result = nullptr;  // if it is from a file
  double seconds = 0;                 // of the proof alone
};

class FileProver {
 public:
  using Report = std::function<void(const FunctionProof& proof)>;

  FileProver(std::string mlir_opt, RefinerOptions options);

  // Throws Error if the two have other numbers of splits.
  void prove(const MlirFile& before, const MlirFile& after, const Report& report);
  // `flags` are mlir-opt's.
  void prove(const MlirFile& before, const std::vector<std::string>& flags, const Report& report);

 private:
  class Pipeline;
  using Functions = std::map<std::string, Subject>;

  static Functions by_name(std::vector<Subject> subjects);
  static void report_additions(const Split& before, const Functions& after, const Report& report);
  bool is_external(const Operation& op);
  FunctionProof decide(const Split& split, const Subject& subject, const Functions& after);

  std::string mlir_opt_;
  Refiner refiner_;
  std::optional<std::string> dialects_;
  const Split* split_ = nullptr;  // that is being proved
};

}  // namespace assay::ir
