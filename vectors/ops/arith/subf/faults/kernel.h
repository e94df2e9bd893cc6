// The loop and the trace that the wrong subtractions share. A fault supplies the rule for one lane.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "reference/numeric/soft_float.h"
#include "vectors/faults/fault.h"

namespace assay::arith::subf {

using Steps = FloatSubtraction<Bits>;
using Number = SignMagnitude<Bits>;

// What is the same in every lane of a case.
struct Job {
  explicit Job(const Case& valid);

  ElementType type;
  const FloatFormat& format;
  FloatCodes<Bits> codes;
  SoftFloat<Bits> arithmetic;
  Rounding rounding;
  bool has_flags;
  std::size_t lanes;
};

struct Lane {
  Steps rounded(Rounding rounding) const { return job.arithmetic.subtract(a, b, rounding); }
  Steps right() const { return rounded(job.rounding); }

  Number decode(Bits code) const { return job.codes.decode(code); }
  Bits encode(Bits sign, Bits magnitude) const { return job.codes.encode({sign, magnitude}); }
  Bits smallest_normal() const { return Bits{1} << job.format.fraction_bits; }
  bool is_zero(Bits code) const { return decode(code).magnitude == 0 && is_finite(code); }
  bool is_finite(Bits code) const;
  bool has_finite_operands() const { return is_finite(a) && is_finite(b); }
  bool adds() const { return decode(a).sign != decode(b).sign; }
  // Of the exact difference, unless that is zero.
  Bits sign() const;

  const Job& job;
  std::size_t index;
  Bits a;
  Bits b;
};

// The cases in which a fault plays a part.
using Scope = std::function<bool(const Job&)>;
inline bool everywhere(const Job& /*job*/) { return true; }
inline bool in_nearest_even(const Job& job) { return job.rounding == Rounding::to_nearest_even; }
Scope in_format(std::string_view name);

// A rule that misreads the operands changes them in the lane, so that the trace shows it.
Fault::Run computing(Scope scope, std::function<Steps(Lane&)> rule);
// Right up to the last step.
Fault::Run giving(Scope scope, Bits (*result)(const Lane&, const Steps& right));

Faults rounding_faults();
Faults datapath_faults();
Faults special_value_faults();
Faults adapter_faults();
Faults loop_faults();

}  // namespace assay::arith::subf
