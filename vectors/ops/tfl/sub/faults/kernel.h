// A SUB kernel with knobs. With none turned, it is right.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "vectors/faults/fault.h"
#include "vectors/ops/tfl/sub/paths.h"

namespace assay::tfl::sub {

// A valid case, as an optimized kernel sees it.
struct Job {
  enum class Repeated { neither, a, b };

  explicit Job(const Case& valid);

  ElementType type() const { return a.type(); }
  bool broadcasts() const { return a.shape() != b.shape(); }
  std::size_t column(std::size_t lane) const { return lane % row; }
  // Whether a loop over whole vectors of that many lanes reaches the lane.
  bool in_body(std::size_t lane, std::size_t width) const {
    return column(lane) < row - row % width;
  }

  const Case& test;
  const Tensor& a;
  const Tensor& b;
  Plan plan;
  Shape shape;
  std::size_t lanes;
  std::size_t row = 1;                    // lanes of the innermost loop, once axes are merged
  Repeated repeated = Repeated::neither;  // the operand that is one value along a row
};

// Something for each operand.
template <typename T>
struct Both {
  T a;
  T b;
};

// The trace is null but for its own lane.
using LaneRule = std::function<Bits(Bits a, Bits b, Trace* trace)>;
// Gives an empty rule for a job that takes another path.
using Arithmetic = std::function<LaneRule(const Job& job)>;

struct Kernel {
  // Where the knobs below take effect.
  bool (*applies)(const Job& job) = nullptr;
  bool (*in_lane)(const Job& job, std::size_t lane) = nullptr;

  // How far each operand moves for one step along each axis of the result.
  void (*restride)(const Job& job, Both<Integers>& steps) = nullptr;
  // The lane whose operands are read in place of this one's.
  std::size_t (*reads_for)(const Job& job, std::size_t lane) = nullptr;
  bool swaps_operands = false;
  Arithmetic arithmetic = {};
  bool skips_store = false;
  Misbehaviour misbehaviour = Misbehaviour::none;
};

Fault make_fault(std::string name, std::string summary, Kernel kernel,
                 WrongWhen when = WrongWhen::always);

inline bool is_8_bit(const Job& job) { return job.type().width() == 8; }

template <std::size_t width>
bool in_body(const Job& job, std::size_t lane) {
  return job.in_body(lane, width);
}

template <std::size_t width>
bool in_tail(const Job& job, std::size_t lane) {
  return !job.in_body(lane, width);
}

}  // namespace assay::tfl::sub
