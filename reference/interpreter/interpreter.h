// Runs a declared op: checks its rules, records its arithmetic, and evaluates that.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "reference/frame/lane.h"

namespace assay::frame {

struct BrokenRule {
  const Numbered* rule;
  std::string why;
};

// The first in the op's order.
std::optional<BrokenRule> find_broken_rule(const Case& any,
                                           const Profile& profile = kDefaultProfile);

// Makes the case keep the rules that have a `mend`, unless it breaks an earlier one.
void mend(Case& drawn);

Expectation evaluate(const Case& any, const Profile& profile, Trace* trace);

// A case's layout, with the program for one of its outputs. The case must outlive it.
struct Computation {
  explicit Computation(const Case& valid, std::size_t position = 0, const Method& method = {},
                       std::optional<std::size_t> traced = std::nullopt);

  const Program& program() const { return recording.program; }

  // Of the right type, shape and quantization, with elements of 0.
  Tensor blank() const;

  // Its elements as a program computes them, without their freedoms.
  Tensor result(const Program& by) const;

  std::size_t output;
  const Form* form;
  std::unique_ptr<Layout> layout;
  Recording recording;
};

// Adds the program's parameters and named steps, at the trace's element.
void note_steps(Trace& trace, const Computation& computation, const Program& program);

std::optional<Prepared> prepare(const Case& valid, const Profile& profile);

}  // namespace assay::frame
