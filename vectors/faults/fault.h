// A fault is a wrong kernel that someone might really write. The share that a suite catches is its
// score, and one that reproduces a backend's answers names their cause.
// Most are derived from the declaration of an op, whose folder faults/ may define `Faults
// faults()`.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/core/op.h"
#include "vectors/faults/wrong_when.h"
#include "vectors/format/answer.h"

namespace assay {

enum class Misbehaviour {
  none,
  rejects,
  crashes,
  writes_past_output,
  writes_before_output,
  reads_past_input,  // its first
  changes_input,     // likewise; the input must have lanes
};

// What a wrong kernel does with one case. It may well be right.
struct FaultEffect {
  static FaultEffect gives(Tensor output, std::vector<std::size_t> unwritten = {}) {
    return {.computed = {.outputs = {std::move(output)}}, .unwritten = std::move(unwritten)};
  }
  static FaultEffect gives(std::string map) { return {{.map = std::move(map)}}; }
  static FaultEffect suffers(Misbehaviour misbehaviour) { return {.misbehaviour = misbehaviour}; }

  Computed computed = {};  // unless it misbehaves
  Misbehaviour misbehaviour = Misbehaviour::none;
  std::vector<std::size_t> unwritten = {};  // lanes
  std::size_t output = 0;                   // that has those lanes, or that it writes outside of
};

struct Fault {
  // Nothing where the fault plays no part. The trace gets the steps to its lane, under the names
  // and in the form that the reference gives them.
  using Run = std::function<std::optional<FaultEffect>(const Case& valid, Trace* trace)>;

  std::string name;  // public, as in fault:NAME
  std::string summary;
  Run run;
  WrongWhen when = WrongWhen::always;
  const OpDescriptor* op = nullptr;  // set by the registry
};

using Faults = std::vector<Fault>;

std::span<const Fault> all_faults();
std::span<const Fault> faults_of(const OpDescriptor& op);

}  // namespace assay
