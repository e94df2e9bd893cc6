#include <algorithm>

#include "reference/core/op.h"
#include "reference/patterns/broadcast.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/generators.h"
#include "vectors/shrink/reductions.h"
#include "vectors/shrink/shrink.h"

namespace assay {
namespace {

template <typename Change>
Case with_each_input(Case test, Change change) {
  for (std::optional<Tensor>& input : test.inputs) {
    if (input) input = change(*input);
  }
  forget_output_shapes(test);
  return test;
}

// The lanes that `count` lanes of the result read, from `first` on.
Tensor row_of(const Tensor& x, const Shape& result, std::size_t first, std::size_t count) {
  Tensor row = window(as_one_row(x), 0, 0, static_cast<std::int64_t>(count));
  for (std::size_t lane = 0; lane < count; ++lane)
    row.set_bits(lane, x.bits(frame::broadcast_lane(index_of(first + lane, result), x.shape())));
  return row;
}

void add_rows(std::vector<Case>& cases, const Case& valid, std::size_t lane) {
  Shape result;
  for (const std::optional<Tensor>& input : valid.inputs)
    result = frame::broadcast_shape(result, input->shape()).value();
  const std::size_t size = element_count(result);
  if (lane >= size || size > kLargestShrunkCase) return;
  const auto add = [&](std::size_t first, std::size_t count) {
    cases.push_back(
        with_each_input(valid, [&](const Tensor& x) { return row_of(x, result, first, count); }));
  };
  // The lane alone, then with the rest of a vector of each width.
  for (std::size_t width = 1; width < size && width <= 256; width *= 2)
    add(lane / width * width, std::min(width, size - lane / width * width));
  add(0, size);
  cases.push_back(with_each_input(
      valid, [&](const Tensor& x) { return reshaped(row_of(x, result, 0, size), result); }));
  // A flaw of the vector body needs a long row, but not the other values of it.
  cases.push_back(with_each_input(valid, [&](const Tensor& x) {
    return window(row_of(x, result, lane, 1), 0, 0, static_cast<std::int64_t>(size));
  }));
}

// Axes count from the right, as in broadcasting, and inputs that agree on one change together.
void add_crops(std::vector<Case>& cases, const Case& test, std::size_t from_right,
               std::int64_t extent) {
  const auto cropped = [&](std::int64_t first, std::int64_t count) {
    return with_each_input(test, [&](const Tensor& x) {
      const bool has_it = from_right <= x.rank() && x.shape()[x.rank() - from_right] == extent;
      return has_it ? window(x, x.rank() - from_right, first, count) : x;
    });
  };
  if (extent == 0) cases.push_back(cropped(0, 1));
  for (const std::int64_t kept : shorter_extents(extent)) {
    cases.push_back(cropped(0, kept));
    cases.push_back(cropped(extent - kept, kept));
  }
}

Case without_axis(const Case& test, std::size_t from_right) {
  return with_each_input(test, [&](const Tensor& x) {
    if (from_right > x.rank()) return x;
    return squeezed(window(x, x.rank() - from_right, 0, 1), x.rank() - from_right);
  });
}

// An op that only moves lanes mostly fails alike on every type.
Case as_counting_bytes(Case test) {
  const std::size_t end = test.op->is_variadic ? test.inputs.size() : test.op->data + 1;
  std::uint8_t next = 1;
  for (std::size_t i = test.op->data; i < end; ++i) {
    if (!test.inputs[i]) continue;
    test.inputs[i] = Tensor(kI8, test.inputs[i]->shape());
    for (std::uint8_t& byte : test.inputs[i]->bytes()) byte = next++;
  }
  test.outputs.clear();
  return test;
}

// Runs of the tensors of a variadic input are dropped, the longest first.
void add_without_tensors(std::vector<Case>& cases, const Case& test) {
  const std::int64_t first = std::ssize(test.op->input_roles) - 1;
  const std::int64_t end = std::ssize(test.inputs);
  for (std::int64_t run = (end - first) / 2; run > 0; run /= 2) {
    for (std::int64_t last = end; last - run >= first; last -= run) {
      Case& fewer = cases.emplace_back(test);
      fewer.inputs.erase(fewer.inputs.begin() + last - run, fewer.inputs.begin() + last);
      forget_output_shapes(fewer);
    }
  }
}

}  // namespace

std::vector<Case> with_smaller_shapes(const Case& test, std::optional<Place> wrong) {
  std::vector<Case> cases;
  if (test.op->is_elementwise && test.op->has_answer(test))
    add_rows(cases, test, wrong ? wrong->lane : 0);
  if (const auto own = generators_of(*test.op).around_lane;
      own && wrong && test.op->has_answer(test))
    cases = own(test, *wrong);
  if (test.op->is_variadic) add_without_tensors(cases, test);
  std::vector<std::pair<std::size_t, std::int64_t>> axes;
  for (const std::optional<Tensor>& input : test.inputs) {
    for (std::size_t axis = 0; input && axis < input->rank(); ++axis) {
      const std::pair one{input->rank() - axis, input->shape()[axis]};
      if (std::ranges::count(axes, one) == 0) axes.push_back(one);
    }
  }
  for (const auto& [from_right, extent] : axes) cases.push_back(without_axis(test, from_right));
  for (const auto& [from_right, extent] : axes) add_crops(cases, test, from_right, extent);
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    const std::optional<Tensor>& input = test.inputs[i];
    if (input && input->rank() > 1 && input->shape()[0] == 1)
      cases.emplace_back(test).inputs[i] = squeezed(*input, 0);
  }
  if (!test.op->is_elementwise && test.data()) cases.push_back(as_counting_bytes(test));
  return cases;
}

}  // namespace assay
