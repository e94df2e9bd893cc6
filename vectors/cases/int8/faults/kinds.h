// Kinds of fault that several int8 ops have.
#pragma once

#include <functional>
#include <string>

#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8/rescalings.h"
#include "vectors/faults/fault.h"

namespace assay::int8 {

// One op's faults, each named PREFIX-NAME.
class Catalogue {
 public:
  explicit Catalogue(std::string_view prefix) : prefix_(prefix) {}

  void add(std::string_view name, std::string_view summary, Fault::Run run,
           WrongWhen when = WrongWhen::always);
  // A kernel that is right for a case that it has misread in this way.
  void misreads(std::string_view name, std::string_view summary,
                const std::function<void(Case&)>& change);
  void follows(std::string_view name, std::string_view summary, std::string_view profile);

  // A tail that is left out, and one that passes the end of a buffer.
  void add_loop_faults();
  // Slips between the step of that name and the result.
  void add_rescaling_faults(bool shifts_left, std::string_view step = "A");
  void add_activation_faults();

  Faults done() && { return std::move(faults_); }

  // Each fault leaves the cases of other types alone.
  Faults done_for_i8() &&;

 private:
  std::string prefix_;
  Faults faults_;
};

// The reference's, if the case has one.
std::optional<Tensor> result_of(const Case& any, Trace* trace = nullptr,
                                const Profile& profile = kDefaultProfile);

// The right result, with other lanes.
FaultEffect with_lanes(const Case& valid, Trace* trace,
                       const std::function<Bits(std::size_t lane)>& lane_of);

inline void clear_zero_point(Case& test, std::size_t input) {
  test.inputs[input]->quantization->zero_points[0] = 0;
}

}  // namespace assay::int8
