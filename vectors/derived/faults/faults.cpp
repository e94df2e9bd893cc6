#include "vectors/derived/faults/faults.h"

#include <numeric>

#include "vectors/derived/mutants.h"

namespace assay::derived {
namespace {

std::string fault_name(const OpDescriptor& op, std::string_view slip) {
  return text(op.name.substr(op.name.find('.') + 1), ".", slip);
}

// Every output, each by its own program after the change. Nothing if that applies to none.
std::optional<FaultEffect> computed(const Case& valid, Trace* trace,
                                    const std::function<bool(Computation&)>& change) {
  FaultEffect effect;
  for (std::size_t output = 0; output < op_of(valid).outputs.size(); ++output) {
    const bool is_traced = trace && output == 0;
    Computation own(valid, output, {}, is_traced ? std::optional(trace->lane) : std::nullopt);
    if (!change(own)) return std::nullopt;
    effect.computed.outputs.push_back(own.result(own.program()));
    if (is_traced && trace->lane < own.layout->lanes()) note_steps(*trace, own, own.program());
  }
  return effect;
}

// Each element reads what another should.
class Misplaced final : public Layout {
 public:
  using Mistake = std::size_t (*)(std::size_t lane, const Shape& shape);

  Misplaced(std::unique_ptr<Layout> right, Mistake mistake)
      : Layout(right->test, right->shape), right_(std::move(right)), mistake_(mistake) {}

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    for (std::int64_t& source : out) source = right_->source(input, mistake_(first++, shape));
  }

 private:
  std::unique_ptr<Layout> right_;
  Mistake mistake_;
};

Fault misplacing(const OpDescriptor& op, std::string_view slip, std::string summary,
                 Misplaced::Mistake mistake) {
  return {fault_name(op, slip), std::move(summary), [=](const Case& valid, Trace* /*trace*/) {
            return computed(valid, nullptr, [&](Computation& own) {
              own.layout = std::make_unique<Misplaced>(std::move(own.layout), mistake);
              return true;
            });
          }};
}

std::size_t row_of(const Shape& shape) { return shape.empty() ? 1 : shape.back(); }

std::optional<FaultEffect> without_its_tail(const Case& valid, Trace* trace) {
  FaultEffect effect = *computed(valid, trace, [](Computation&) { return true; });
  const std::size_t lanes = effect.computed.outputs[0].size();
  effect.unwritten.resize(lanes > 16 ? lanes % 16 : 0);
  std::iota(effect.unwritten.begin(), effect.unwritten.end(), lanes / 16 * 16);
  return effect;
}

std::optional<FaultEffect> if_ragged(std::size_t lanes, Misbehaviour misbehaviour) {
  return lanes % 4 == 0 ? std::nullopt : std::optional(FaultEffect::suffers(misbehaviour));
}

}  // namespace

Faults mutant_faults(const OpDescriptor& op) {
  Faults all;
  for (const Mutant& mutant : mutants_of(op)) {
    all.push_back({fault_name(op, mutant.name), mutant.summary,
                   [mutate = mutant.mutate](const Case& valid, Trace* trace) {
                     return computed(valid, trace, [&](Computation& own) {
                       std::optional<Program> wrong = mutate(own.program());
                       if (wrong) own.recording.program = std::move(*wrong);
                       return wrong.has_value();
                     });
                   }});
  }
  return all;
}

Faults loop_faults(const OpDescriptor& op) {
  Faults all{{fault_name(op, "lost-tail"),
              "the elements after the last whole vector of 16 are not written", without_its_tail},
             {fault_name(op, "whole-word-store"), "the last elements are stored as a whole vector",
              [](const Case& valid, Trace*) {
                return if_ragged(layout_of(valid)->lanes(), Misbehaviour::writes_past_output);
              }}};
  if (op.declared->pattern->kind() > Pattern::Kind::gather) return all;
  all.push_back(misplacing(op, "short-index", "the index of an element wraps in 8 bits",
                           [](std::size_t lane, const Shape&) { return lane % 256; }));
  all.push_back(
      misplacing(op, "first-row", "every row reads what the first should",
                 [](std::size_t lane, const Shape& shape) { return lane % row_of(shape); }));
  all.push_back(misplacing(op, "short-row", "the last element of a row repeats the one before",
                           [](std::size_t lane, const Shape& shape) {
                             return row_of(shape) > 1 && (lane + 1) % row_of(shape) == 0 ? lane - 1
                                                                                         : lane;
                           }));
  return all;
}

}  // namespace assay::derived
