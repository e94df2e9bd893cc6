#include "conformance/diagnose/failure_traits.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "conformance/judge/judge.h"
#include "reports/record/example.h"
#include "reports/record/wording.h"
#include "vectors/cases/traits.h"

namespace assay {
namespace {

// The lanes of one case do not fail independently, so only so many count.
constexpr std::size_t kMostTellingLanes = 4;
constexpr Bits kLargestDirectedError = 4;

class LaneTraits {
 public:
  LaneTraits(FailureTraits& traits, const ExpectedTensor& expected, const Tensor& got)
      : traits_(traits), expected_(expected.tensor()), got_(got) {
    for (std::size_t lane = 0; lane < got.size(); ++lane) {
      if (!expected.allows(lane, got.bits(lane))) wrong_.push_back(lane);
    }
    // A kernel's loop may run over the last axis, or over several of the last as one.
    for (std::size_t axis = got.rank(), row = 1; axis-- > 0;) {
      row *= got.shape()[axis];
      if (row > 1 && (rows_.empty() || rows_.back() != row)) rows_.push_back(row);
    }
    if (rows_.empty()) rows_.push_back(1);
  }

  void add_positions() {
    using Size = std::size_t;
    add_in_a_row("in the first element of a row", [](Size at, Size) { return at == 0; });
    add_in_a_row("in the last element of a row", [](Size at, Size row) { return at + 1 == row; });
    for (Size width = 4; width <= 64; width *= 2) {
      add_in_a_row(text("in the first ", width, " elements of a row"),
                   [=](Size at, Size) { return at < width; });
      add_in_a_row(text("in tail elements, past the last multiple of ", width),
                   [=](Size at, Size row) { return at >= row / width * width; });
      add_in_a_row(text("in the vector body, before the last multiple of ", width),
                   [=](Size at, Size row) { return at < row / width * width; });
    }
    for (const Size first : {256, 32768, 65536})
      add(text("from element ", with_commas(first), " on"), FailureTrait::Topic::position,
          [=](Size lane) { return lane >= first; });
  }

  // The outputs before this one have `before` lanes, and all of them have `total`.
  void add_values(const Case& valid, std::size_t before, std::size_t total) {
    const Traits& traits = traits_of(*valid.op);
    if (!traits.of_lanes) return;
    const std::vector<TraitSet> lanes = traits.of_lanes(valid);
    for (std::size_t i = 0; lanes.size() == total && i < traits.lane_phrases.size(); ++i)
      add(std::string(traits.lane_phrases[i]), FailureTrait::Topic::value,
          [&](std::size_t lane) { return (lanes[before + lane] >> i & 1) != 0; });
  }

  void add_direction() {
    for (const bool is_high : {false, true}) {
      const auto errs_so = [&](std::size_t lane) {
        const auto right = ordinal(got_.type(), expected_.bits(lane));
        const auto actual = ordinal(got_.type(), got_.bits(lane));
        return right && actual && (*actual > *right) == is_high;
      };
      if (std::ranges::all_of(wrong_, errs_so))
        traits_[is_high ? "too high" : "too low"] = {FailureTrait::Topic::direction, 1000};
    }
  }

 private:
  template <typename Holds>
  void add(const std::string& phrase, FailureTrait::Topic topic, Holds holds) {
    if (wrong_.empty() || !std::ranges::all_of(wrong_, holds)) return;
    double having = 0;
    for (std::size_t lane = 0; lane < got_.size(); ++lane) having += holds(lane) ? 1 : 0;
    const double bits = std::log2(static_cast<double>(got_.size()) / having) *
                        static_cast<double>(std::min(wrong_.size(), kMostTellingLanes));
    traits_[phrase] = {topic, static_cast<std::uint64_t>(1000 * bits)};
  }

  template <typename Holds>
  void add_in_a_row(const std::string& phrase, Holds holds) {
    add(phrase, FailureTrait::Topic::position, [&](std::size_t lane) {
      return std::ranges::any_of(rows_, [&](std::size_t row) { return holds(lane % row, row); });
    });
  }

  FailureTraits& traits_;
  const Tensor& expected_;
  const Tensor& got_;
  std::vector<std::size_t> wrong_;
  std::vector<std::size_t> rows_;
};

std::size_t lanes_in(std::span<const ExpectedTensor> outputs) {
  std::size_t lanes = 0;
  for (const ExpectedTensor& output : outputs) lanes += output.tensor().size();
  return lanes;
}

}  // namespace

std::vector<std::string_view> trait_phrases(const Case& any, TraitSet left_out) {
  const Traits& traits = traits_of(*any.op);
  const TraitSet set = traits.of_case && any.op->has_answer(any) ? traits.of_case(any) : 0;
  std::vector<std::string_view> phrases;
  for (std::size_t i = 0; i < traits.case_phrases.size(); ++i) {
    if (((set & ~left_out) >> i & 1) != 0) phrases.push_back(traits.case_phrases[i]);
  }
  return phrases;
}

FailureTraits traits_of_failure(const Verdict::Evidence& evidence, bool wants_values) {
  const Case& test = evidence.golden.test;
  FailureTraits traits;
  for (const std::string_view phrase : trait_phrases(test))
    traits[std::string(phrase)] = {FailureTrait::Topic::whole_case};
  const Tensor* got = comparable_output(evidence);
  if (!got || !evidence.failure.element) return traits;
  const auto& outputs = std::get<ExpectedOutputs>(evidence.golden.expected);
  const std::size_t failed = evidence.failure.output;
  LaneTraits lanes(traits, outputs[failed], *got);
  const std::string state = new_state_name(*test.op, failed);
  if (!state.empty() || (failed > 0 && failed + 1 == outputs.size())) {
    const double bits = std::log2(static_cast<double>(outputs.size()));
    traits[state.empty() ? "in the last output" : "in " + state] = {
        FailureTrait::Topic::position, static_cast<std::uint64_t>(1000 * bits)};
  }
  lanes.add_positions();
  if (!evidence.failure.errors) return traits;
  if (wants_values && test.op->has_answer(test))
    lanes.add_values(test, lanes_in(std::span(outputs).first(failed)), lanes_in(outputs));
  // The direction of garbage tells only of the data, and truths have none.
  const ErrorSpan& errors = *evidence.failure.errors;
  if (test.op->is_elementwise && got->type() != kI1 && !errors.unmeasured &&
      errors.greatest <= kLargestDirectedError)
    lanes.add_direction();
  return traits;
}

}  // namespace assay
