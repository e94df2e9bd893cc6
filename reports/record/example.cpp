#include "reports/record/example.h"

#include <algorithm>
#include <tuple>

#include "reports/record/wording.h"

namespace assay {
namespace {

constexpr std::size_t kMostRows = 24;
constexpr std::size_t kLongestAnswer = 2000;

const ExpectedTensor* output_at(const Expectation& expectation, std::size_t position) {
  const auto* outputs = std::get_if<ExpectedOutputs>(&expectation);
  return outputs && position < outputs->size() ? &(*outputs)[position] : nullptr;
}

// Of a long list, as a variadic input may have, only the first few.
std::string joined_briefly(Words items, std::string_view separator) {
  constexpr std::size_t kMostListed = 5;
  if (items.size() > kMostListed) {
    items[kMostListed - 1] = text(items.size() - kMostListed + 1, " more");
    items.resize(kMostListed);
  }
  std::string line;
  for (const std::string& item : items) line += text(line.empty() ? "" : separator, item);
  return line;
}

std::string describe_case(const Case& test, const ExpectedTensor* output) {
  if (test.sweep)
    return text(with_commas(test.sweep->count), " pairs from number ", test.sweep->first);
  Words forms;
  for (const std::optional<Tensor>& input : test.inputs)
    forms.push_back(input ? input->describe_type() : "null");
  std::string operands = joined_briefly(forms, ", ");
  if (output) operands += " -> " + output->tensor().describe_type();
  if (output && test.output_count() > 1)
    operands += text(" and ", test.output_count() - 1, " more");
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    const AttributeValue& value = test.attributes.values()[i];
    if (value != spec.default_value)
      operands += text(operands.empty() ? "" : ", ", spec.name, " ", attribute_text(value));
  }
  return operands;
}

// A lane's operands do not show the shapes that they came from.
std::string describe_lane(const Case& valid, Place place, const Tensor& output) {
  std::string line = valid.op->describe_lane(valid, place);
  Words forms;
  bool is_news = false;
  for (const std::optional<Tensor>& input : valid.inputs) {
    // The first input of a model is its file.
    if (!input || (valid.op->parts && &input == valid.inputs.data())) continue;
    forms.push_back(input->describe_type());
    is_news |= input->shape() != output.shape();
  }
  const bool is_told = line.find(valid.data()->describe_type()) != std::string::npos;
  return is_news && !is_told ? text(line, "; from ", joined_briefly(forms, " and ")) : line;
}

std::string describe_expected(const Verdict::Evidence& evidence) {
  const Expectation& expected = evidence.golden.expected;
  if (const auto* form = std::get_if<EquivalentTo>(&expected)) return form->text;
  if (const auto* original = std::get_if<RefinedBy>(&expected)) return original->function;
  if (const auto* rejection = std::get_if<Reject>(&expected)) return rejection->reason;
  const ExpectedTensor* output = failed_output(evidence);
  return output ? output->tensor().describe_type() : "a digest";
}

std::string describe_actual(const Failure& failure) {
  const Computed* computed = computed_in(failure);
  if (computed && computed->map) return *computed->map;
  if (computed && failure.output < computed->outputs.size())
    return computed->outputs[failure.output].describe_type();
  return failure.cause;
}

// `described` is how many lanes the op can put into words.
std::vector<Example::Row> rows_of(const Verdict::Evidence& evidence, std::size_t described) {
  const auto& [golden, failure] = evidence;
  const Tensor* got = comparable_output(evidence);
  if (!got || !failure.element) {
    return {{"all", "", describe_expected(evidence).substr(0, kLongestAnswer),
             describe_actual(failure).substr(0, kLongestAnswer), true}};
  }
  const ExpectedTensor& expected = *failed_output(evidence);
  const std::string whose =
      golden.test.output_count() > 1 ? text("output ", failure.output, " ") : "";
  const std::size_t end =
      std::min(got->size(), std::max(*failure.element + kMostRows / 2, kMostRows));
  std::vector<Example::Row> rows;
  for (std::size_t lane = end - std::min(end, kMostRows); lane < end; ++lane) {
    rows.push_back(
        {text(whose, index_of(lane, got->shape())),
         lane < described ? golden.test.op->describe_lane(golden.test, {failure.output, lane}) : "",
         expected.describe_lane(lane), got->describe_lane(lane),
         !expected.allows(lane, got->bits(lane))});
  }
  return rows;
}

}  // namespace

bool Example::is_better_than(const Example& other) const {
  const auto rank = [](const Example& one) {
    return std::tuple(!one.is_shrunk, one.size, one.is_shrunk ? one.operands.size() : 0);
  };
  return rank(*this) < rank(other);
}

std::size_t size_of(const Golden& golden) {
  const Case& test = golden.test;
  std::size_t size = test.input_lanes();
  for (std::size_t i = 0; const ExpectedTensor* output = output_at(golden.expected, i); ++i)
    size += output->tensor().size();
  if (test.sweep) size += test.sweep->count;
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    if (spec.kind == AttributeKind::text && spec.choices.empty())
      size += attribute_text(test.attributes.values()[i]).size();
  }
  return size;
}

Example example_of(const Verdict::Evidence& evidence) {
  const auto& [golden, failure] = evidence;
  const Case& test = golden.test;
  // A file may expect lanes of a case that the reference has none for.
  const Expectation own = test.op->evaluate(test, kDefaultProfile, nullptr);
  const ExpectedTensor* output = output_at(own, failure.output);
  const std::size_t lanes = output ? output->tensor().size() : 0;
  const std::string whole = std::holds_alternative<RefinedBy>(own)
                                ? test.op->describe_lane(test, {})
                                : describe_case(test, output);
  return {
      .id = test.id,
      .size = size_of(golden),
      .operands = failure.element && *failure.element < lanes
                      ? describe_lane(test, {failure.output, *failure.element}, output->tensor())
                      : whole,
      .detail = failure.detail,
      .element =
          failure.element ? std::optional(failure.first_lane + *failure.element) : std::nullopt,
      .output = failure.output,
      .backend_output = failure.backend_output,
      .rows = rows_of(evidence, lanes),
      .pictures = pictures_of(evidence),
      .evidence = std::make_shared<Verdict::Evidence>(evidence)};
}

const ExpectedTensor* failed_output(const Verdict::Evidence& evidence) {
  return output_at(evidence.golden.expected, evidence.failure.output);
}

const Tensor* comparable_output(const Verdict::Evidence& evidence) {
  const Computed* computed = computed_in(evidence.failure);
  const ExpectedTensor* expected = failed_output(evidence);
  if (!computed || !expected || evidence.failure.output >= computed->outputs.size()) return nullptr;
  const Tensor& got = computed->outputs[evidence.failure.output];
  const bool is_alike =
      got.type() == expected->tensor().type() && got.shape() == expected->tensor().shape();
  return is_alike ? &got : nullptr;
}

}  // namespace assay
