// What the reference allows a backend to answer. There is no tolerance: freedom is always a named
// set of values.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "reference/core/tensor.h"

namespace assay {

// A lane that need not have one exact value.
struct Freedom {
  enum class Kind { one_of, any_nan, anything, within };

  std::size_t lane;
  Kind kind;
  // For one_of. For a float within an interval: the reference's own value, and then the two ends.
  std::vector<Bits> choices = {};

  bool operator==(const Freedom&) const = default;
};

inline constexpr std::size_t kMaxFreeLanes = std::size_t{1} << 23;

class ExpectedTensor {
 public:
  static constexpr const char* kTooManyFreeLanes =
      "the lanes with several allowed values, such as any NaN, are past the limit of 2^23";

  explicit ExpectedTensor(Tensor exact) : tensor_(std::move(exact)) {}

  // One allowed answer: a free lane holds its first choice, the canonical NaN, or zero.
  const Tensor& tensor() const { return tensor_; }

  // Lanes are freed in rising order. Throws Error past the limit.
  void allow(Freedom freedom);
  const Freedom* freedom_of(std::size_t lane) const;
  const std::vector<Freedom>& freedoms() const { return freedoms_; }

  std::size_t bounded_lanes() const;  // those within an interval
  bool allows(std::size_t lane, Bits bits) const;
  std::string describe_lane(std::size_t lane) const;

  bool operator==(const ExpectedTensor&) const = default;

 private:
  Tensor tensor_;
  std::vector<Freedom> freedoms_;
};

using ExpectedOutputs = std::vector<ExpectedTensor>;

// The case is invalid. The reason starts with the id of the rule it breaks.
struct Reject {
  std::string reason;
  bool operator==(const Reject&) const = default;
};

// No answer is right or wrong.
struct Unspecified {
  std::string reason;
  bool operator==(const Unspecified&) const = default;
};

// For a transformation: any answer with the meaning of this text.
struct EquivalentTo {
  std::string text;
  bool operator==(const EquivalentTo&) const = default;
};

// For a pass: any function that has this one's results wherever this one has any.
struct RefinedBy {
  std::string function;
  bool operator==(const RefinedBy&) const = default;
};

// For a sweep: its lanes under the default profile, in one number.
struct Digest {
  std::uint64_t value;
  bool operator==(const Digest&) const = default;
};

using Expectation =
    std::variant<ExpectedOutputs, Reject, Unspecified, EquivalentTo, Digest, RefinedBy>;

Expectation expect(ExpectedTensor only_output);

}  // namespace assay
