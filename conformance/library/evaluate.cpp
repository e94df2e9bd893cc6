#include <algorithm>
#include <sstream>
#include <utility>

#include "assay/reference.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "vectors/format/case_json.h"

namespace assay {
namespace {

StoredCase read_only_case(const std::string& line) {
  JsonReader reader(std::make_unique<std::istringstream>(line), "case");
  const std::optional<Json> json = reader.next();
  if (!json) throw Error("the text has no case");
  StoredCase stored = read_case(*json, all_ops());
  if (const std::optional<Json> further = reader.next()) further->fail("give one case at a time");
  return stored;
}

ElementType type_of(const reference::Tensor& given) {
  if (const std::optional<ElementType> type = ElementType::named(given.type)) return *type;
  throw Error(unknown_name("type", given.type, {}));
}

std::optional<Quantization> quantization_of(const reference::Tensor& given) {
  Quantization quantization{given.scales, given.zero_points, given.axis};
  if (given.zero_points.empty()) quantization.zero_points.resize(given.scales.size());
  if (quantization.zero_points.size() != given.scales.size())
    throw Error(
        text(given.scales.size(), " scales but ", given.zero_points.size(), " zero points"));
  if (given.axis ? *given.axis < 0 : given.scales.size() > 1)
    throw Error("several scales need an axis, which counts from 0");
  return given.scales.empty() ? std::nullopt : std::optional(quantization);
}

Tensor input_from(const reference::Tensor& given) {
  Tensor tensor(type_of(given), given.shape, quantization_of(given));
  if (given.bytes.size() != tensor.bytes().size()) {
    throw Error(text(tensor.describe_type(), " takes ", tensor.bytes().size(), " bytes, not ",
                     given.bytes.size()));
  }
  std::ranges::copy(given.bytes, tensor.bytes().begin());
  // A negative i4 comes with its sign in the bits that the type does not have.
  for (std::size_t lane = 0; lane < tensor.size(); ++lane) tensor.set_bits(lane, tensor.bits(lane));
  tensor.constant = given.constant;
  return tensor;
}

Case case_from(const reference::Case& given) {
  JsonWriter skeleton;
  skeleton.begin_object().member("op", given.op).key("inputs").raw("[]");
  Case test = read_only_case(skeleton.key("attrs").raw(given.attributes).end_object().text()).test;
  for (const std::optional<reference::Tensor>& input : given.inputs)
    test.inputs.push_back(input ? std::optional(input_from(*input)) : std::nullopt);
  for (const reference::Tensor& output : given.outputs)
    test.outputs.push_back({type_of(output), quantization_of(output)});
  return test;
}

reference::Tensor output_from(const ExpectedTensor& expected) {
  const Tensor& tensor = expected.tensor();
  const Quantization quantization = tensor.quantization.value_or(Quantization{});
  reference::Tensor output{tensor.type().name(),
                           tensor.shape(),
                           {tensor.bytes().begin(), tensor.bytes().end()},
                           quantization.scales,
                           quantization.zero_points,
                           quantization.axis};
  for (const Freedom& freedom : expected.freedoms()) output.free_lanes.push_back(freedom.lane);
  return output;
}

}  // namespace

reference::Expectation reference::evaluate(const Case& test, const std::string& profile) {
  using Kind = Expectation::Kind;
  const auto expected = make_golden(case_from(test), find_profile(profile)).expected;
  if (const auto* one = std::get_if<Reject>(&expected)) return {Kind::rejected, {}, one->reason};
  if (const auto* one = std::get_if<Unspecified>(&expected))
    return {Kind::unspecified, {}, one->reason};
  if (const auto* one = std::get_if<EquivalentTo>(&expected))
    return {Kind::equivalent, {}, one->text};
  if (const auto* one = std::get_if<RefinedBy>(&expected))
    return {Kind::equivalent, {}, one->function};
  Expectation result{Kind::outputs};
  for (const ExpectedTensor& output : std::get<ExpectedOutputs>(expected))
    result.outputs.push_back(output_from(output));
  return result;
}

std::string reference::evaluate_json(const std::string& line, const std::string& profile) {
  return to_line(reevaluate(read_only_case(line), find_profile(profile)));
}

}  // namespace assay
