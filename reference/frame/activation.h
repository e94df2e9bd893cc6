// TFLite's fused activations, each of which is a clamp.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/core/attributes.h"
#include "reference/frame/operands.h"

namespace assay::frame {

AttributeSpec activation_attribute();

bool has_activation(const Case& test);

// Real bounds; every one is a small integer.
struct Activation {
  std::optional<int> low;
  std::optional<int> high;
};

Activation activation_of(const Attributes& attributes);

// TANH and SIGN_BIT are in the schema, but no kernel applies them.
bool activation_is_ignored(const Attributes& attributes);

struct IntegerRange {
  std::int64_t low = 0;
  std::int64_t high = 0;
};

// A missing bound is the type's limit.
IntegerRange integer_range(const Activation& activation, ElementType type);

struct QuantizedRange {
  enum class Status {
    fits,
    refused,    // a bound over the scale is NaN or beyond 2^31, which TFLite checks
    overflows,  // it passes that check and still leaves int32
  };
  Status status = Status::fits;
  IntegerRange range;
};

QuantizedRange quantized_range(const Activation& activation, ElementType type, QuantParams output);

// As XNNPACK has it: the zero point is added in f32, and ties go to even.
IntegerRange even_range(const Activation& activation, ElementType type, QuantParams output);

}  // namespace assay::frame
