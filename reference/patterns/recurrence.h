// A layer that walks along a sequence. The same arithmetic gives each unit at each step, from that
// step's row of x and from the states as the step before has left them.
//
// x is [batch, steps, size], or with the attribute `time_major` [steps, batch, size]. The first
// output has the units in place of the size. The others are states [batch, units], after the last
// step.
#pragma once

#include "reference/frame/op.h"

namespace assay::frame {

struct Recurrence {
  std::vector<Input> over_x;  // weights [units, size], whose terms pair with those of x
};

// Other weights are [units, units], and pair with a state. A bias has an element for each unit.
std::shared_ptr<const Pattern> recurrence(Recurrence weights);

struct Sequence {
  // For a case of such an op, whose x has rank 3 and whose second input has rank 2.
  explicit Sequence(const Case& test);

  bool is_time_major;
  std::int64_t batch;
  std::int64_t steps;
  std::int64_t size;
  std::int64_t units;
};

}  // namespace assay::frame
