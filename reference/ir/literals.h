// The values in attributes, read from their text and written to it.
#pragma once

#include "reference/core/attributes.h"
#include "reference/ir/operation.h"
#include "reference/terms/term.h"

namespace assay::ir {

// In a list of positions or sizes: an operand stands here.
inline constexpr std::int64_t kDynamic = INT64_MIN;

// From "4 : i64", "[1, 2]" or "array<i64: 1, 2>".
std::optional<Integers> read_integers(std::string_view attribute);
std::string array_text(const Integers& values, std::string_view type = "i64");
std::string list_text(const Integers& values);

// From "#arith.overflow<nsw, nuw>". The word "none" is left out.
Words read_words(std::string_view attribute);

// The bits of each element of a constant, or of one that stands for all.
std::optional<std::vector<terms::Number>> read_constant(std::string_view attribute, Scalar element);
std::string constant_text(const std::vector<terms::Number>& elements, const Type& type);

// As people read it: "-3", "true" or "1.5 (0x3fc00000)".
std::string describe(const terms::Number& bits, Scalar type);

// "[[1, 2], [3, 4]]", or the one item if the shape is empty.
std::string nested_text(std::span<const std::string> items, std::span<const std::int64_t> shape);

}  // namespace assay::ir
