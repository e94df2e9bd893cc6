// Runs one of MLIR's tools to its end.
#pragma once

#include <string>
#include <vector>

namespace assay::mlir_backend {

struct Finished {
  bool succeeded() const { return signal == 0 && status == 0; }
  std::vector<std::string> log_lines() const;
  std::string death() const;  // "mlir-opt was killed by SIGSEGV"

  std::string program;
  int status = 0;
  int signal = 0;
  std::string output;
  std::string log;  // standard error
};

// `flags` are split at spaces, and `more` are not. The program can read `data` as file 3.
Finished run_program(const std::string& program, const std::string& flags, const std::string& input,
                     const std::vector<std::string>& more = {}, const std::string& data = {});

// "LLVM version 22.1.8"
std::string version_of(const std::string& program);

}  // namespace assay::mlir_backend
