#include "reports/record/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "vectors/format/digest.h"

namespace assay {
namespace {

class Hash {
 public:
  void mix(const auto& items) { value_ = mixed(value_, std::as_bytes(std::span(items))); }
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

// They differ from run to run.
std::string without_addresses(std::string cause) {
  for (std::size_t at = cause.find("0x"); at != std::string::npos; at = cause.find("0x", at))
    cause.erase(at, cause.find_first_not_of("0123456789abcdefABCDEF", at + 2) - at);
  return cause;
}

// Which of several right values an element has, such as which NaN, is no part of the failure.
void mix_output(Hash& hash, Tensor got, const ExpectedTensor* expected) {
  if (expected && expected->tensor().describe_type() == got.describe_type()) {
    for (const Freedom& freedom : expected->freedoms()) {
      if (expected->allows(freedom.lane, got.bits(freedom.lane)))
        got.set_bits(freedom.lane, expected->tensor().bits(freedom.lane));
    }
  }
  hash.mix(got.describe_type());
  hash.mix(got.bytes());
  if (!expected) return;
  hash.mix(expected->tensor().bytes());
  if (got.quantization && got.quantization != expected->tensor().quantization) {
    hash.mix(got.quantization->scales);
    hash.mix(got.quantization->zero_points);
  }
}

void mix_answer(Hash& hash, const Computed& computed, const Expectation& expectation) {
  const auto* expected = std::get_if<ExpectedOutputs>(&expectation);
  for (std::size_t i = 0; i < computed.outputs.size(); ++i)
    mix_output(hash, computed.outputs[i],
               expected && i < expected->size() ? &(*expected)[i] : nullptr);
  if (computed.map) hash.mix(*computed.map);
  for (const Integers& row : computed.rows) hash.mix(row);
  if (computed.digest) hash.mix(to_text(*computed.digest));
}

void mix_failure(Hash& hash, const Failure& failure, const Expectation& expectation) {
  const Computed* computed = computed_in(failure);
  hash.mix(name_of(failure.kind));
  if (!computed) {
    // The cause of a timeout names the limit, which the user may change.
    if (failure.kind != FailureKind::timeout) hash.mix(without_addresses(failure.cause));
  } else if (*computed == Computed{}) {
    hash.mix(failure.detail);  // it was too large to keep, and this gives its shape
  } else {
    mix_answer(hash, *computed, expectation);
  }
}

std::uint64_t hash_of(const Failure& failure, const Expectation& expectation) {
  Hash hash;
  if (!failure.function.empty()) hash.mix(failure.function);
  mix_failure(hash, failure, expectation);
  for (const Failure& other : failure.other_runs) mix_failure(hash, other, expectation);
  return hash.value();
}

}  // namespace

// A sum, since a list of known failures may change which part leads.
Signature signature_of(const Verdict::Evidence& evidence) {
  const auto& [golden, failure] = evidence;
  std::uint64_t answer = hash_of(failure, golden.expected);
  for (const Failure& other : failure.besides) answer += hash_of(other, golden.expected);
  return {fingerprint_of(golden.test), answer};
}

std::string to_text(Signature signature) {
  return fmt::format("{:016x}:{:016x}", signature.test, signature.answer);
}

Signature read_signature(Json json) {
  const std::string digits(json.string("an answer"));
  Signature signature{};
  const auto read = [&](std::size_t start, std::uint64_t& half) {
    const char* end = digits.data() + start + 16;
    return std::from_chars(digits.data() + start, end, half, 16).ptr == end;
  };
  if (digits.size() != 33 || digits[16] != ':' || !read(0, signature.test) ||
      !read(17, signature.answer))
    json.fail_wanting("an answer",
                      "CASE:ANSWER with 16 hexadecimal digits each, as --report writes");
  return signature;
}

}  // namespace assay
