// Wrong ways to join the tensors of variadic data.
#include <algorithm>

#include "reference/interpreter/example.h"
#include "reference/patterns/gather.h"
#include "vectors/derived/faults/faults.h"
#include "vectors/derived/operand_kinds.h"

namespace assay::derived {
using namespace frame;
namespace {

using Size = std::size_t;
using Effect = std::optional<FaultEffect>;

// An element of one tensor, which is cut into rows of `length`.
struct Copy {
  Size part;
  Size row;
  Size column;
  Size length;
};

// The element of that tensor that is read. Without one, nothing is written.
using Reading = std::function<std::optional<Size>(const Copy& copy)>;

std::optional<Size> in_order(const Copy& copy) { return copy.row * copy.length + copy.column; }

std::span<const std::optional<Tensor>> joined_tensors(const Case& valid) {
  return std::span(valid.inputs).subspan(valid.op->data);
}

// The product of the first tensor's extents before this axis.
Size rows_before(const Case& valid, Size axis) {
  const Shape& shape = valid.data()->shape();
  return element_count({shape.begin(), shape.begin() + static_cast<std::ptrdiff_t>(axis)});
}

Size right_rows(const Case& valid) { return rows_before(valid, joined_axis(valid).value()); }

// A kernel's loop: for each row, a row of each tensor. `rows` divides the size of each.
Effect copying(const Case& valid, Size rows, const Reading& reading) {
  const Tensor& first = *valid.data();
  Tensor y(first.type(), result_shape(valid), quantization_of(valid, op_of(valid).outputs[0]));
  std::vector<Size> unwritten;
  const auto parts = joined_tensors(valid);
  for (Size row = 0, lane = 0; lane < y.size(); ++row) {
    for (Size part = 0; part < parts.size(); ++part) {
      const Tensor& x = *parts[part];
      for (Size column = 0; column < x.size() / rows; ++column, ++lane) {
        const std::optional<Size> source = reading({part, row, column, x.size() / rows});
        if (source) y.set_bits(lane, x.bits(*source % x.size()));
        if (!source) unwritten.push_back(lane);
      }
    }
  }
  return FaultEffect::gives(std::move(y), std::move(unwritten));
}

Effect copying_only(const Case& valid, Size count) {
  return copying(valid, right_rows(valid), [=](const Copy& copy) {
    return copy.part < count ? in_order(copy) : std::nullopt;
  });
}

Effect end_to_end(const Case& valid) { return copying(valid, 1, in_order); }

Effect along_the_next_axis(const Case& valid) {
  const Size next = joined_axis(valid).value() + 1;
  const auto is_like_first = [&](const auto& x) { return x->shape() == valid.data()->shape(); };
  if (next == result_shape(valid).size() ||
      !std::ranges::all_of(joined_tensors(valid), is_like_first))
    return std::nullopt;
  return copying(valid, rows_before(valid, next), in_order);
}

Effect with_the_first_length(const Case& valid) {
  const Size rows = right_rows(valid);
  return copying(valid, rows, [&](const Copy& copy) {
    return copy.row * (valid.data()->size() / rows) + copy.column;
  });
}

Effect up_to_an_empty_one(const Case& valid) {
  const auto parts = joined_tensors(valid);
  const auto empty = std::ranges::find(parts, 0, [](const auto& x) { return x->size(); });
  return copying_only(valid, empty - parts.begin());
}

}  // namespace

Faults joining_faults(const OpDescriptor& op) {
  const auto fault = [&](std::string_view slip, std::string summary, Effect (*run)(const Case&)) {
    return Fault{fault_name(op, slip), std::move(summary),
                 [=](const Case& valid, Trace* /*trace*/) { return run(valid); }};
  };
  const auto first = static_cast<std::ptrdiff_t>(op.data);
  Faults all{
      misreading(op, "reversed-inputs", "the tensors are joined in reverse order",
                 [=](Case& test) { std::reverse(test.inputs.begin() + first, test.inputs.end()); }),
      misreading(
          op, "two-inputs", "only the first two tensors are taken",
          [=](Case& test) { test.inputs.resize(std::min<Size>(test.inputs.size(), first + 2)); }),
      fault("first-axis", "the tensors are copied end to end, whatever the axis", end_to_end),
      fault("negative-axis", "a negative axis is taken for 0",
            [](const Case& valid) {
              return has_negative_axis(valid) ? end_to_end(valid) : std::nullopt;
            }),
      fault("next-axis", "tensors of one shape are joined along the axis after the right one",
            along_the_next_axis),
      fault("ten-inputs", "the tensors after the tenth are not copied",
            [](const Case& valid) { return copying_only(valid, 10); })};
  if (stacks(example_of(op, op.declared->forms[0]))) return all;
  all.push_back(fault("equal-sizes",
                      "the rows of every tensor are taken to lie as far apart as the first's",
                      with_the_first_length));
  all.push_back(
      fault("empty-input", "a tensor without elements ends the loop", up_to_an_empty_one));
  return all;
}

}  // namespace assay::derived
