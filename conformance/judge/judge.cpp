#include "conformance/judge/judge.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "conformance/judge/passes.h"
#include "conformance/judge/refinement.h"
#include "oracle/affine/refinement.h"
#include "reference/core/error.h"
#include "reports/record/example.h"
#include "reports/record/wording.h"
#include "vectors/format/digest.h"

namespace assay {
namespace {

constexpr std::size_t kLongestMessage = 200;

std::optional<Bits> distance(ElementType type, Bits a, Bits b) {
  const std::optional<Bits> from = ordinal(type, a);
  const std::optional<Bits> to = ordinal(type, b);
  const bool are_zeros = type.is_float() && ((a | b) & type.format().magnitude_mask()) == 0;
  if (!from || !to || are_zeros) return std::nullopt;
  return std::max(*from, *to) - std::min(*from, *to);
}

std::optional<Failure> compare_lanes(const ExpectedTensor& expected, const Tensor& got) {
  const Tensor& right = expected.tensor();
  if (std::ranges::equal(right.bytes(), got.bytes())) return std::nullopt;
  std::optional<std::size_t> first;
  std::size_t wrong = 0;
  ErrorSpan errors;
  for (std::size_t lane = 0; lane < got.size(); ++lane) {
    if (expected.allows(lane, got.bits(lane))) continue;
    if (wrong++ == 0) first = lane;
    errors.include(distance(got.type(), right.bits(lane), got.bits(lane)));
  }
  if (!first) return std::nullopt;
  return Failure{.kind = FailureKind::mismatch,
                 .cause = "wrong values",
                 .detail = text("expected ", expected.describe_lane(*first), ", got ",
                                got.describe_lane(*first), " at element ", *first, " of ",
                                right.describe_type(), " (", counted(wrong, "element"), " wrong)"),
                 .element = first,
                 .errors = errors};
}

std::optional<Failure> compare(const ExpectedTensor& expected, const Tensor& got) {
  const Tensor& right = expected.tensor();
  if (got.type() != right.type() || got.shape() != right.shape()) {
    return Failure{FailureKind::mismatch, got.type() != right.type() ? "wrong type" : "wrong shape",
                   text("expected ", right.describe_type(), ", got ", got.describe_type())};
  }
  if (got.quantization && right.quantization && got.quantization != right.quantization) {
    return Failure{
        FailureKind::mismatch, "wrong scale or zero point",
        text("expected ", right.quantization->describe(), "; got ", got.quantization->describe())};
  }
  return compare_lanes(expected, got);
}

std::optional<Failure> compare(const ExpectedOutputs& expected, const std::vector<Tensor>& got) {
  if (got.size() != expected.size()) {
    return Failure{FailureKind::mismatch, "wrong number of outputs",
                   text("expected ", expected.size(), ", got ", got.size())};
  }
  for (std::size_t i = 0; i < got.size(); ++i) {
    std::optional<Failure> failure = compare(expected[i], got[i]);
    if (!failure) continue;
    if (got.size() > 1) failure->detail = text("output ", i, ": ", failure->detail);
    failure->output = i;
    return failure;
  }
  return std::nullopt;
}

void mention_stale_state(Failure& failure, const Case& test, const Computed& computed) {
  for (const auto& [input, output] : test.op->states) {
    if (failure.element && failure.output == output && test.input(input) &&
        std::ranges::equal(test.input(input)->bytes(), computed.outputs[output].bytes()))
      failure.detail += text("; ", test.op->input_name(input), " was not updated");
  }
}

// A wrong shape may be huge, and a report would then be too. The failure's detail still gives it.
bool is_worth_keeping(const Golden& golden, const Computed& computed) {
  constexpr std::size_t kAlwaysKept = 4096;
  std::size_t lanes = 0;
  for (const Tensor& output : computed.outputs) lanes += output.size();
  return lanes <= kAlwaysKept || lanes <= 4 * size_of(golden);
}

// Messages that differ only in their numbers have one cause.
std::string gist(std::string_view lead, std::string_view message) {
  std::string words;
  bool in_number = false;
  for (const char c : message.substr(0, kLongestMessage)) {
    const bool in_word =
        !words.empty() && std::isalnum(static_cast<unsigned char>(words.back())) != 0;
    const bool digit = std::isdigit(static_cast<unsigned char>(c)) != 0 && !in_word;
    if (!digit || !in_number) words += digit ? '#' : c;
    in_number = digit;
  }
  return text(lead, words.empty() ? "" : ": ", words);
}

Failure refusal(FailureKind kind, std::string_view lead, const std::string& message) {
  return {kind, gist(lead, message), message.substr(0, kLongestMessage)};
}

}  // namespace

std::optional<Bits> ordinal(ElementType type, Bits bits) {
  if (bits > type.mask()) return std::nullopt;
  if (!type.is_float()) return type.is_signed() ? bits ^ Bits{1} << (type.width() - 1) : bits;
  const FloatFormat& format = type.format();
  if (!value_of(format, bits)) return std::nullopt;
  return (bits & format.sign_mask()) != 0 ? ~bits & type.mask() : bits | format.sign_mask();
}

bool has_no_right_answer(const Golden& golden) {
  const auto* map = std::get_if<EquivalentTo>(&golden.expected);
  return map ? affine::never_has_a_value(*map)
             : std::holds_alternative<Unspecified>(golden.expected);
}

std::optional<Failure> find_fault(const Golden& golden, const Computed& computed) {
  std::optional<Failure> failure;
  if (const auto* rejection = std::get_if<Reject>(&golden.expected)) {
    failure = Failure{FailureKind::accepted, "computed an invalid case", rejection->reason};
  } else if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected)) {
    failure = compare(*outputs, computed.outputs);
    if (failure) mention_stale_state(*failure, golden.test, computed);
  } else if (const auto* digest = std::get_if<Digest>(&golden.expected)) {
    if (computed.digest != *digest)
      failure = Failure{FailureKind::mismatch, "wrong digest",
                        text("expected ", to_text(*digest), ", got ",
                             computed.digest ? to_text(*computed.digest) : "none")};
  } else if (const auto* original = std::get_if<RefinedBy>(&golden.expected)) {
    failure = find_fault_of_a_pass(*original, computed);
  } else if (!golden.test.op->subjects.empty()) {
    failure = affine::find_refinement_fault(std::get<EquivalentTo>(golden.expected), computed);
  } else {
    throw Error(text(golden.test.id, ": ", golden.test.op->name, " is not judged by equivalence"));
  }
  if (failure) failure->observed = is_worth_keeping(golden, computed) ? computed : Computed{};
  return failure;
}

Verdict judge(Golden golden, const Answer& answer) {
  std::optional<Failure> failure;
  if (const auto* declined = std::get_if<Declined>(&answer)) {
    if (golden.level != Level::core) {
      return Verdict::of(golden, Outcome::unsupported, gist("declined", declined->message));
    }
    failure = refusal(FailureKind::declined, "declined a core case", declined->message);
  } else if (const auto* refused = std::get_if<Refused>(&answer)) {
    if (!std::holds_alternative<Reject>(golden.expected)) {
      failure = refusal(FailureKind::error, "rejected a valid case", refused->message);
    }
  } else {
    failure = find_fault(golden, std::get<Computed>(answer));
  }
  if (!failure) return Verdict::of(golden, Outcome::passed);
  if (!failure->observed) failure->observed = answer;
  return Verdict::failed(std::move(golden), std::move(*failure));
}

}  // namespace assay
