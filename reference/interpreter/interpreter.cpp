#include "reference/interpreter/interpreter.h"

#include <algorithm>
#include <iterator>

#include "reference/core/error.h"
#include "reference/lane/enclosure.h"
#include "reference/lane/evaluator.h"
#include "reference/lane/floats.h"
#include "reference/profiles/profiles.h"

namespace assay::frame {
namespace {

// Of the result's own type, whose payloads a NaN may take.
std::vector<Bits> operands_at(const Program& program, const Batch& batch, std::size_t i) {
  std::vector<Bits> operands;
  for (NodeId id = 0; id < program.size(); ++id) {
    if (program[id].operation == Operation::element &&
        program[id].type == program[program.result].type)
      operands.push_back(static_cast<Bits>(batch.at(id, i)));
  }
  return operands;
}

std::optional<Freedom> freedom_at(const Program& program, const Method& method, const Batch& batch,
                                  std::size_t i, Bits mask) {
  const auto holds = [&](NodeId truth) { return truth != kNoNode && batch.at(truth, i) != 0; };
  const std::size_t lane = batch.first + i;
  if (holds(program.poison)) return Freedom{lane, Freedom::Kind::anything};
  if (holds(program.any_nan)) {
    const FloatFormat& format = program[program.result].type.format();
    if (!method.limits_nan_payloads || format.non_finite != NonFinite::ieee)
      return Freedom{lane, Freedom::Kind::any_nan};
    return limited_nans(format, lane, operands_at(program, batch, i));
  }
  const auto y = static_cast<Bits>(batch.at(program.result, i));
  if (program.alternative != kNoNode) {
    const auto other = static_cast<Bits>(batch.at(program.alternative, i));
    if (other != y) return Freedom{lane, Freedom::Kind::one_of, {y & mask, other & mask}};
  }
  if (!holds(program.either_sign)) return std::nullopt;
  const Bits sign = program[program.result].type.format().sign_mask();
  return Freedom{lane, Freedom::Kind::one_of, {y, y ^ sign}};
}

class Result {
 public:
  explicit Result(Tensor blank) : y_(std::move(blank)) {}

  // Fills in the elements that lie in the blocks, or those that do not.
  void fill(const Computation& by, const Method& method, const std::optional<Blocks>& blocks,
            bool in_blocks) {
    const Program& program = by.program();
    const std::vector wanted{program.result, program.poison, program.any_nan, program.either_sign,
                             program.alternative};
    const bool has_freedom = std::ranges::count(wanted, kNoNode) + 1 < std::ssize(wanted);
    std::optional<Encloser> encloser;
    if (program.is_open) encloser.emplace(program, *by.layout);
    for_each_batch(program, *by.layout, wanted, [&](const Batch& batch) {
      if (!in_blocks) batch.store(program.result, y_);
      for (std::size_t i = 0; (in_blocks || has_freedom) && i < batch.size; ++i) {
        if (blocks && blocks->include(batch.first + i) != in_blocks) continue;
        if (in_blocks) y_.set_bits(batch.first + i, static_cast<Bits>(batch.at(program.result, i)));
        if (auto freedom = encloser ? encloser->freedom_at(batch, i)
                                    : freedom_at(program, method, batch, i, y_.type().mask()))
          add(std::move(*freedom));
      }
    });
  }

  ExpectedTensor done() && {
    if (!std::ranges::is_sorted(freedoms_, {}, &Freedom::lane))
      std::ranges::sort(freedoms_, {}, &Freedom::lane);
    ExpectedTensor expected(std::move(y_));
    for (Freedom& freedom : freedoms_) expected.allow(std::move(freedom));
    return expected;
  }

 private:
  void add(Freedom freedom) {
    if (freedoms_.size() == kMaxFreeLanes) throw Error(ExpectedTensor::kTooManyFreeLanes);
    freedoms_.push_back(std::move(freedom));
  }

  Tensor y_;
  std::vector<Freedom> freedoms_;
};

ExpectedTensor evaluate_output(const Case& valid, std::size_t output, const Methods& methods,
                               Trace* trace) {
  const Computation usual(valid, output, methods.usual);
  limit_work(*usual.layout);
  Result result(usual.blank());
  result.fill(usual, methods.usual, methods.blocks, false);
  if (methods.blocks)
    result.fill(Computation(valid, output, methods.in_blocks), methods.in_blocks, methods.blocks,
                true);
  if (trace && trace->lane < usual.layout->lanes()) {
    const bool is_in_a_block = methods.blocks && methods.blocks->include(trace->lane);
    const Computation traced(valid, output, is_in_a_block ? methods.in_blocks : methods.usual,
                             trace->lane);
    note_steps(*trace, traced, traced.program());
  }
  ExpectedTensor y = std::move(result).done();
  if (const Freedom* freedom = trace ? y.freedom_of(trace->lane) : nullptr;
      freedom && freedom->kind == Freedom::Kind::within)
    trace->note("allowed", y.describe_lane(trace->lane), "in any order of the sums, fused or not");
  return y;
}

}  // namespace

std::optional<BrokenRule> find_broken_rule(const Case& any, const Profile& profile) {
  const Form* form = find_form(any);
  const Method method = form ? method_for_rules(any, profile) : Method{};
  if (!method.skipped_path.empty()) form = find_form(any, method.skipped_path);
  for (const Numbered& rule : op_of(any).rules) {
    const auto amended = std::ranges::find(method.amendments, rule.id, &Numbered::id);
    const auto check = (amended == method.amendments.end() ? rule : *amended).condition.check;
    if (!check || (form && std::ranges::count(form->path.waived, rule.id) > 0)) continue;
    if (Breach why = check(any)) return BrokenRule{&rule, std::move(*why)};
  }
  return std::nullopt;
}

void mend(Case& drawn) {
  for (const Numbered& rule : op_of(drawn).rules) {
    if (!rule.condition.mend) continue;
    const std::optional<BrokenRule> broken = find_broken_rule(drawn);
    if (broken && broken->rule == &rule) rule.condition.mend(drawn);
  }
}

Expectation evaluate(const Case& any, const Profile& profile, Trace* trace) {
  if (const std::optional<BrokenRule> broken = find_broken_rule(any, profile)) {
    std::string reason = text(any.op->name, ".", broken->rule->id, ": ", broken->why);
    if (broken->rule->is_constraint()) return Reject{std::move(reason)};
    return Unspecified{std::move(reason)};
  }
  const Methods methods = methods_for(any, profile);
  ExpectedOutputs outputs;
  for (std::size_t output = 0; output < count_outputs(any); ++output)
    outputs.push_back(evaluate_output(any, output, methods, trace_of_output(trace, output)));
  return outputs;
}

Computation::Computation(const Case& valid, std::size_t position, const Method& method,
                         std::optional<std::size_t> traced)
    : output(position),
      form(find_form(valid, method.skipped_path)),
      layout(op_of(valid).pattern->layout_by(method, valid, output)),
      recording(record(*layout, *form, method, output, traced)) {}

Tensor Computation::blank() const {
  const Case& test = layout->test;
  const Output own = op_of(test).output(output);
  return {type_of(test, *form, own), layout->shape, quantization_of(test, own)};
}

Tensor Computation::result(const Program& by) const {
  Tensor y = blank();
  for_each_batch(by, *layout, {by.result}, [&](const Batch& batch) { batch.store(by.result, y); });
  return y;
}

std::optional<Prepared> prepare(const Case& valid, const Profile& profile) {
  const Op& op = op_of(valid);
  if (op.can_be_prepared && !op.can_be_prepared(valid)) return std::nullopt;
  if (!profile.is_default() && find_broken_rule(valid, profile)) return std::nullopt;
  const Method method = methods_for(valid, profile).usual;
  if (!method.has_parameters) return std::nullopt;
  std::vector<Known> recorded;
  for (const Output& output : op.outputs) {
    Computation own(valid, output.position, method);
    std::ranges::move(own.recording.program.parameters, std::back_inserter(recorded));
  }
  Prepared prepared;
  prepared.reserve(op.parameters.size());
  for (const ParameterSpec& spec : op.parameters) {
    const auto known = std::ranges::find(recorded, spec.name, &Known::name);
    if (spec.of) {
      prepared.push_back({spec.name, spec.of(valid)});
    } else {
      prepared.push_back({spec.name, known != recorded.end() ? known->values : Integers{0}});
    }
    if (spec.held == Held::list && prepared.back().values.size() > spec.capacity)
      return std::nullopt;
  }
  return prepared;
}

}  // namespace assay::frame
