// What `assay prove --kernel` adds to a report.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "oracle/smt/query_log.h"
#include "reports/record/failure_group.h"

namespace assay {

struct ProofFinding {
  enum class Kind { value, bounds, unset, overflow, shift, undefined, test, unknown, out_of_scope };

  // "kernel.c:12: it overflows a signed integer"
  std::string in_words() const;

  Kind kind;
  std::string place;  // empty if it has no one line
  std::string what;   // it completes "it ...", unless it says why the op is out of scope
  std::string shape = {};
  std::string replay = {};   // what the compiled kernel did with the counterexample
  std::string vectors = {};  // the file of the counterexample, in the report's folder
};

inline constexpr std::array<std::string_view, 9> kFindingKindNames{
    "value",     "bounds", "unset",   "overflow",    "shift",
    "undefined", "test",   "unknown", "out-of-scope"};
constexpr std::string_view name_of(ProofFinding::Kind kind) {
  return kFindingKindNames.at(static_cast<std::size_t>(kind));
}

constexpr bool is_a_refutation(ProofFinding::Kind kind) {
  return kind != ProofFinding::Kind::unknown && kind != ProofFinding::Kind::out_of_scope;
}

struct KernelProof {
  Proof verdict() const;
  bool is_out_of_scope() const;
  // The op and the type, with the function if the backend names it.
  std::string title() const;

  OpType subject;
  std::string function;
  std::vector<std::string> shapes = {};  // at which it gives the reference's values
  bool has_right_values = false;         // at every shape that was tried
  std::vector<ProofFinding> findings = {};
};

}  // namespace assay
