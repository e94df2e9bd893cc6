#include "vectors/derived/faults/faults.h"

#include <numeric>

#include "reference/core/concatenate.h"
#include "reference/interpreter/example.h"
#include "vectors/derived/mutants.h"
#include "vectors/derived/operand_kinds.h"

namespace assay::derived {
namespace {

// Every output, each by its own program after the change. Nothing if that applies to none.
std::optional<FaultEffect> computed(const Case& valid, Trace* trace,
                                    const std::function<bool(Computation&)>& change,
                                    const Method& method = {}) {
  FaultEffect effect;
  for (std::size_t output = 0; output < valid.output_count(); ++output) {
    const bool is_traced = trace_of_output(trace, output) != nullptr;
    Computation own(valid, output, method, is_traced ? std::optional(trace->lane) : std::nullopt);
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

  const Tensor* operand(std::size_t input) const override { return right_->operand(input); }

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

// Each fold takes other terms than it should.
class Misfolded final : public Layout {
 public:
  using Mistake = void (*)(Integers& terms);

  Misfolded(std::unique_ptr<Layout> right, Mistake mistake)
      : Layout(right->test, right->shape), right_(std::move(right)), mistake_(mistake) {
    most_terms = right_->most_terms;
    run = right_->run;
  }

  const Tensor* operand(std::size_t input) const override { return right_->operand(input); }

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    right_->locate(input, first, out);
  }

  void terms(std::size_t input, std::size_t lane, Integers& out) const override {
    right_->terms(input, lane, out);
    mistake_(out);
  }

 private:
  std::unique_ptr<Layout> right_;
  Mistake mistake_;
};

Faults folding_faults(const OpDescriptor& op) {
  const auto misfolding = [&](std::string_view slip, std::string summary,
                              Misfolded::Mistake mistake) {
    return Fault{fault_name(op, slip), std::move(summary),
                 [=](const Case& valid, Trace* /*trace*/) {
                   return computed(valid, nullptr, [&](Computation& own) {
                     own.layout = std::make_unique<Misfolded>(std::move(own.layout), mistake);
                     return true;
                   });
                 }};
  };
  Faults all{
      misfolding("lost-term", "the last term is left out",
                 [](Integers& terms) {
                   if (terms.size() > 1) terms.pop_back();
                 }),
      misfolding("lost-terms", "the terms after the last whole vector of 16 are left out",
                 [](Integers& terms) {
                   if (terms.size() > 16) terms.resize(terms.size() / 16 * 16);
                 }),
      misfolding("short-count", "the terms after the first 256 are left out",
                 [](Integers& terms) { terms.resize(std::min<std::size_t>(terms.size(), 256)); })};
  if (op.declared->pattern->kind() != Pattern::Kind::axes) return all;
  all.push_back(
      misfolding("last-axes", "the terms are taken to lie side by side",
                 [](Integers& terms) { std::iota(terms.begin(), terms.end(), terms[0]); }));
  return all;
}

std::size_t row_of(const Shape& shape) { return shape.empty() ? 1 : shape.back(); }

std::optional<FaultEffect> without_its_tail(const Case& valid, Trace* trace) {
  FaultEffect effect = *computed(valid, trace, [](Computation&) { return true; });
  effect.output = valid.output_count() - 1;
  const std::size_t lanes = effect.computed.outputs.back().size();
  effect.unwritten.resize(lanes > 16 ? lanes % 16 : 0);
  std::iota(effect.unwritten.begin(), effect.unwritten.end(), lanes / 16 * 16);
  return effect;
}

std::optional<FaultEffect> storing_whole_words(const Case& valid, Trace* /*trace*/) {
  const std::size_t last = valid.output_count() - 1;
  if (layout_of(valid, last)->lanes() % 4 == 0) return std::nullopt;
  return FaultEffect{.misbehaviour = Misbehaviour::writes_past_output, .output = last};
}

bool has_a_border(const OpDescriptor& op) {
  const Case example = example_of(op, op.declared->forms[0]);
  return op.declared->pattern->kind() == Pattern::Kind::gather &&
         std::ranges::count(Computation(example).program().nodes, Operation::inside,
                            &Node::operation) > 0;
}

std::optional<FaultEffect> without_its_border(const Case& valid, Trace* trace) {
  FaultEffect effect = *computed(valid, trace, [](Computation&) { return true; });
  const std::unique_ptr<Layout> layout = layout_of(valid);
  for (std::size_t lane = 0; lane < layout->lanes(); ++lane) {
    if (layout->source(valid.op->data, lane) == kOutside) effect.unwritten.push_back(lane);
  }
  return effect;
}

// For an op whose outputs have one shape. `source` gives the output whose elements are read.
Fault confusing_outputs(const OpDescriptor& op, std::string_view slip, std::string summary,
                        std::size_t (*source)(std::size_t output, std::size_t count)) {
  return {fault_name(op, slip), std::move(summary), [=](const Case& valid, Trace* trace) {
            return computed(valid, trace, [&](Computation& own) {
              own.layout = layout_of(valid, source(own.output, valid.output_count()));
              return true;
            });
          }};
}

Faults output_faults(const OpDescriptor& op) {
  using Size = std::size_t;
  return {
      confusing_outputs(op, "last-output", "the last output reads what the first should",
                        [](Size output, Size count) { return output + 1 == count ? 0 : output; }),
      confusing_outputs(op, "reversed-outputs", "the outputs come in reverse order",
                        [](Size output, Size count) { return count - 1 - output; }),
      confusing_outputs(op, "four-outputs", "the outputs after the fourth repeat it",
                        [](Size output, Size) { return std::min<Size>(output, 3); })};
}

}  // namespace

std::string fault_name(const OpDescriptor& op, std::string_view slip) {
  return text(op.name.substr(op.name.find('.') + 1), ".", slip);
}

Fault misreading(const OpDescriptor& op, std::string_view slip, std::string summary,
                 std::function<void(Case&)> change) {
  return {fault_name(op, slip), std::move(summary),
          [change = std::move(change)](const Case& valid, Trace* trace) {
            Case misread = valid;
            change(misread);
            mend(misread);
            if (misread == valid || !valid.op->has_answer(misread))
              return std::optional<FaultEffect>();
            return computed(misread, trace, [](Computation&) { return true; });
          }};
}

Faults operand_faults(const OpDescriptor& op) {
  const bool joins = op.is_variadic && op.declared->pattern->kind() == Pattern::Kind::gather;
  return concatenate(joins ? joining_faults(op) : Faults{},
                     packed_input(*op.declared) ? packing_faults(op) : Faults{});
}

Faults mutant_faults(const OpDescriptor& op) {
  Faults all;
  for (const Mutant& mutant : mutants_of(op)) {
    all.push_back({fault_name(op, mutant.name), mutant.summary,
                   [mutate = mutant.mutate](const Case& valid, Trace* trace) {
                     bool has_a_place = false;
                     const auto rewrite = [&](Program& program) {
                       std::optional<Program> wrong = mutate(program);
                       if (wrong) program = std::move(*wrong);
                       has_a_place = has_a_place || wrong.has_value();
                     };
                     // Recording the first output records each stage that it reads.
                     return computed(valid, trace, [&](Computation&) { return has_a_place; },
                                     {.rewrite = rewrite});
                   }});
  }
  return all;
}

Faults loop_faults(const OpDescriptor& op) {
  Faults all{{fault_name(op, "lost-tail"),
              "the elements after the last whole vector of 16 are not written", without_its_tail},
             {fault_name(op, "whole-word-store"), "the last elements are stored as a whole vector",
              storing_whole_words}};
  if (!op.is_elementwise && !op.declared->pattern->arrange) return all;
  if (layout_of(example_of(op, op.declared->forms[0]))->most_terms > 0)
    return concatenate(all, folding_faults(op));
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
  if (has_a_border(op)) {
    all.push_back({fault_name(op, "lost-border"), "the elements outside the input are not written",
                   without_its_border});
  }
  return op.declared->outputs.back().counted_by.empty() ? all : concatenate(all, output_faults(op));
}

}  // namespace assay::derived
