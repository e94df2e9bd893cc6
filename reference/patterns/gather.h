// Each element of an output is made from at most one element of the op's data.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "reference/frame/lane.h"
#include "reference/frame/op.h"
#include "reference/patterns/arranging.h"

namespace assay::frame {

// An axis of the data is read at start + j * stride, for j from 0 to length - 1. A position that
// is not on the axis gives no element.
struct Walk {
  std::int64_t start;
  std::int64_t stride;
  std::int64_t length;
};

struct Movement {
  Shape shape;

  // One for each axis of the data. They start again if the output has more elements. Without any,
  // the elements keep their order.
  std::vector<Walk> walks = {};
  // In place of walks, for variadic data: its tensors lie side by side along this axis of the
  // output.
  std::optional<std::size_t> joined_along = {};
  // In place of walks, for any other movement: the element of the data at an index of the output.
  std::function<std::int64_t(const Index& at)> source = {};
};

struct Gather {
  Movement (*movement)(const Case& valid, std::size_t output);

  // The movement in a few words, such as "x[1:3]".
  std::string (*notation)(const Case& valid);

  Arrange arrange;
};

std::shared_ptr<const Pattern> gather(Gather how);

// For a case of an op with that pattern, which has an answer.
Movement movement_of(const Case& valid, std::size_t output = 0);
inline std::optional<std::size_t> joined_axis(const Case& valid) {
  return movement_of(valid).joined_along;
}
// Whether the tensors of its variadic data have one shape, as when it joins them along a new axis.
inline bool stacks(const Case& valid) {
  if (op_of(valid).pattern->kind() != Pattern::Kind::gather) return valid.op->is_variadic;
  return valid.op->is_variadic && movement_of(valid).shape.size() > valid.data()->rank();
}

// The walks of the first output, for a bare kernel: the lists starts, strides and lengths. The
// starter kernel reads them. They hold six axes.
std::vector<ParameterSpec> walk_parameters();

Breach check_kept_quantization(const Case& test);
void rescale_the_output(Case& valid);

inline constexpr Condition kKeepsQuantization{
    .statement = "x has at most one scale, and each output has that scale and zero point",
    .check = check_kept_quantization,
    .spoil = rescale_the_output};

// The element of the data, or real zero where there is none.
Word moved_or_zero(Lane& l);

// Walks that take each axis whole.
std::vector<Walk> whole_walks(const Shape& shape);

// The arithmetic of an op that only moves elements.
inline Word moved(Lane& l) { return l[op_of(l.test).inputs[op_of(l.test).data]]; }

}  // namespace assay::frame
