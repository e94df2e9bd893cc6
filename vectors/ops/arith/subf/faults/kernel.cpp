#include "vectors/ops/arith/subf/faults/kernel.h"

#include <optional>
#include <utility>

#include "reference/lane/floats.h"
#include "vectors/ops/arith/subf/rounding.h"

namespace assay::arith::subf {
namespace {

void note_steps(Trace& trace, const Lane& lane, const Steps& steps) {
  const ElementType type = lane.job.type;
  const int width = type.format().fraction_bits + SoftFloat<Bits>::kExtraBits + 2;
  trace.note("a", type.describe(lane.a), "");
  trace.note("b", type.describe(lane.b), "");
  if (lane.has_finite_operands()) {
    trace.note("larger", hexadecimal(steps.larger, width), "");
    trace.note("gap", static_cast<int>(steps.exponent_gap), "");
    trace.note("smaller", hexadecimal(steps.smaller, width), "");
    trace.note("sum", hexadecimal(steps.sum, width), "");
    trace.note("normalized", hexadecimal(steps.normalized, width), "");
    trace.note("exponent", static_cast<int>(steps.exponent) - (type.format().exponent_only ? 1 : 0),
               "");
    trace.note("increment", static_cast<int>(steps.round_increment), "");
  }
  trace.note("difference", type.describe(steps.result & type.mask()), "");
}

}  // namespace

Job::Job(const Case& valid)
    : type(valid.inputs[0]->type()),
      format(type.format()),
      codes(format),
      arithmetic(format),
      rounding(rounding_of(valid)),
      has_flags(!valid.attributes.get<Words>("fastmath").empty()),
      lanes(valid.inputs[0]->size()) {}

bool Lane::is_finite(Bits code) const {
  const Number x = decode(code);
  return !job.codes.is_nan(x) && !job.codes.is_infinite(x);
}

Bits Lane::sign() const {
  return decode(a).magnitude < decode(b).magnitude ? decode(b).sign ^ 1 : decode(a).sign;
}

Scope in_format(std::string_view name) {
  return [name](const Job& job) { return job.format.name == name; };
}

Fault::Run computing(Scope scope, std::function<Steps(Lane&)> rule) {
  return [scope = std::move(scope), rule = std::move(rule)](
             const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    const Job job(valid);
    if (!scope(job)) return std::nullopt;
    Tensor y(job.type, valid.inputs[0]->shape());
    for (std::size_t index = 0; index < job.lanes; ++index) {
      Lane lane{job, index, valid.inputs[0]->bits(index), valid.inputs[1]->bits(index)};
      const Steps steps = rule(lane);
      y.set_bits(index, steps.result);
      if (trace_of(trace, index)) note_steps(*trace, lane, steps);
    }
    return FaultEffect::gives(std::move(y));
  };
}

Fault::Run giving(Scope scope, Bits (*result)(const Lane&, const Steps& right)) {
  return computing(std::move(scope), [result](const Lane& lane) {
    Steps steps = lane.right();
    steps.result = result(lane, steps);
    return steps;
  });
}

}  // namespace assay::arith::subf
