// A STRIDED_SLICE kernel with knobs. With none turned, it is right.
//
// Like a bare kernel, it is given an output of the right shape. If it takes too few elements, the
// rest stay unwritten, and if too many, it overruns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/patterns/slice.h"
#include "vectors/faults/fault.h"

namespace assay::tfl::strided_slice {
using namespace slicing;

// An axis of the input with the entry that indexes it.
struct Axis {
  bool is_forward() const { return entry.stride > 0; }
  // With the entry's stride.
  Cut between(std::int64_t start, std::int64_t stop) const;
  // What a right kernel would do with another entry.
  Cut resolved(const Entry& other) const;
  std::int64_t stop() const;

  Entry entry;
  std::int64_t extent;
  Cut right;
  bool offset;
};

struct Job {
  explicit Job(const Case& valid);

  bool any_range(bool (*holds)(const Axis& axis)) const;
  Axis axis(std::size_t position) const;  // one that has an entry
  std::size_t column(std::size_t lane) const { return lane % row; }
  // Whether a loop over whole vectors of that many lanes reaches the lane.
  bool in_body(std::size_t lane, std::size_t width) const {
    return column(lane) < row - row % width;
  }

  const Case& test;
  const Tensor& x;
  Slice slice;
  std::size_t lanes;
  // The walk along the last axis.
  std::size_t row = 1;
  std::int64_t row_stride = 1;
};

struct Kernel {
  // Where the knobs below take effect.
  bool (*applies)(const Job& job) = nullptr;

  // If that makes the case invalid, the kernel rejects it.
  void (*misread)(const Job& job, Attributes& attributes) = nullptr;
  Cut (*range)(const Axis& axis) = nullptr;
  Cut (*shrink)(const Axis& axis) = nullptr;
  void (*rewalk)(const Job& job, std::vector<Cut>& walks) = nullptr;
  // Keeps the number of lanes.
  Shape (*reshape)(const Job& job) = nullptr;

  // The lane of x that is read in place of `source`.
  std::size_t (*reads)(const Job& job, std::size_t lane, std::size_t source) = nullptr;
  Bits (*copies)(Bits value) = nullptr;
  bool (*skips)(const Job& job, std::size_t lane) = nullptr;
  Misbehaviour misbehaviour = Misbehaviour::none;
};

Fault make_fault(std::string name, std::string summary, const Kernel& kernel,
                 WrongWhen when = WrongWhen::always);

}  // namespace assay::tfl::strided_slice
