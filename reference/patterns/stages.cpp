#include "reference/patterns/stages.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "reference/frame/lane.h"
#include "reference/lane/enclosure.h"
#include "reference/lane/evaluator.h"
#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

std::int64_t element_of(std::size_t input, const std::vector<Source>& sources) {
  for (const Source& source : sources) {
    if (source.input.position == input) return source.element;
  }
  return kOutside;
}

struct HeldState {
  Tensor values;
  std::optional<Enclosed> ends = {};  // if an open program has computed them
};

class Staged final : public Layout {
 public:
  Staged(const Case& valid, const Stage& stage, std::size_t position, Method method)
      : Layout(valid, stage.shape(valid)),
        output(op_of(valid).output(position)),
        stage_(stage),
        method_(std::move(method)) {
    if (lanes() > 0) most_terms = sources(lanes() - 1).terms;
  }

  const Tensor* operand(std::size_t input) const override {
    const Output* state = replacement(input);
    if (!state) return test.input(input);
    if (!states_.contains(input)) states_.emplace(input, computed(*state));
    return &states_.at(input).values;
  }

  const Enclosed* enclosure_of(std::size_t input) const override {
    return replacement(input) && operand(input) && states_.at(input).ends ? &*states_.at(input).ends
                                                                          : nullptr;
  }

  std::string origin(std::size_t input, std::int64_t source) const override {
    return text(name_of(input), index_of(source, test.inputs[input]->shape()));
  }

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    for (std::int64_t& source : out) source = element_of(input, sources(first++).single);
  }

  // An input that the stage does not fold is outside in every term.
  void terms(std::size_t input, std::size_t lane, Integers& out) const override {
    const Sources& own = sources(lane);
    const std::int64_t first = element_of(input, own.folded);
    out.assign(own.terms, kOutside);
    if (first != kOutside) std::iota(out.begin(), out.end(), first);
  }

  // It holds until the next call.
  const Sources& sources(std::size_t lane) const {
    if (std::exchange(last_lane_, lane) != lane)
      last_sources_ = stage_.sources(test, static_cast<std::int64_t>(lane));
    return last_sources_;
  }

  std::string name_of(std::size_t input) const {
    const Output* state = replacement(input);
    return state ? std::string(state->name) : test.op->input_name(input);
  }

  Output output;

 private:
  const Output* replacement(std::size_t input) const {
    const auto found = std::ranges::find(stage_.after, std::optional(input), &Output::replaces);
    return found == stage_.after.end() ? nullptr : &*found;
  }

  HeldState computed(const Output& state) const {
    const auto layout = op_of(test).pattern->layout_by(method_, test, state.position);
    const Form& form = *find_form(test, method_.skipped_path);
    const Program program = record(*layout, form, method_, state.position).program;
    HeldState all{{type_of(test, form, state), layout->shape, quantization_of(test, state)}};
    // A wrong kernel's program has no use for intervals.
    std::optional<Encloser> encloser;
    if (program.is_open && !method_.rewrite) {
      encloser.emplace(program, *layout);
      all.ends = {all.values, all.values};
    }
    for_each_batch(program, *layout, {program.result}, [&](const Batch& batch) {
      batch.store(program.result, all.values);
      for (std::size_t i = 0; encloser && i < batch.size; ++i)
        all.ends->set(batch.first + i, encloser->at(batch, i));
    });
    return all;
  }

  const Stage& stage_;
  Method method_;
  // Most layouts are only asked for their shape.
  mutable std::map<std::size_t, HeldState> states_;
  mutable std::size_t last_lane_ = SIZE_MAX;
  mutable Sources last_sources_;
};

class Stages final : public Pattern {
 public:
  explicit Stages(std::vector<Stage> all) : all_(std::move(all)) {}

  Kind kind() const override { return Kind::stages; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t output) const override {
    return layout_by({}, valid, output);
  }

  std::unique_ptr<Layout> layout_by(const Method& method, const Case& valid,
                                    std::size_t output) const override {
    return std::make_unique<Staged>(valid, all_[output], output, method);
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const auto& stage = static_cast<const Staged&>(layout);
    const Case& test = layout.test;
    const auto [single, folded, terms] = stage.sources(lane);
    std::string line;
    if (terms > 0) line = text("a sum of ", terms, terms == 1 ? " product" : " products");
    for (const auto& [input, first] : folded) {
      line += text(", from ", stage.origin(input.position, first), " on (",
                   frame::describe(input_of(test, input.position)), ")");
    }
    for (const auto& [input, element] : single) {
      if (!test.has(input)) continue;
      line += text(line.empty() ? "" : ", ", stage.origin(input.position, element), " = ",
                   stage.operand(input.position)->describe_lane(element));
    }
    if (terms == 0) return line;
    return text(line, ", ", stage.output.replaces ? stage.output.name : "output", " ",
                frame::describe(output_of(test, stage.output.position)),
                stage.output.replaces ? "" : describe_attributes(test));
  }

 private:
  std::vector<Stage> all_;
};

}  // namespace

std::shared_ptr<const Pattern> stages(std::vector<Stage> all) {
  return std::make_shared<Stages>(std::move(all));
}

}  // namespace assay::frame
