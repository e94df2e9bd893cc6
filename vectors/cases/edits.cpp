#include "vectors/cases/edits.h"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

Tensor blank_like(const Tensor& x, Shape shape) {
  Tensor y(x.type(), std::move(shape), x.quantization);
  y.constant = x.constant;
  if (y.quantization && y.quantization->axis) {
    y.quantization.reset();
    if (!x.quantization->scales.empty())
      y.quantization =
          Quantization::per_tensor(x.quantization->scales[0], x.quantization->zero_points[0]);
  }
  return y;
}

Quantization windowed(const Quantization& whole, std::size_t axis, std::int64_t first,
                      std::int64_t count) {
  if (std::cmp_not_equal(*whole.axis, axis)) return whole;
  Quantization part{.axis = count > 1 ? whole.axis : std::nullopt};
  for (std::int64_t i = first; i < first + count; ++i) {
    part.scales.push_back(whole.scales[i % whole.scales.size()]);
    part.zero_points.push_back(whole.zero_points[i % whole.scales.size()]);
  }
  return part;
}

}  // namespace

Tensor window(const Tensor& x, std::size_t axis, std::int64_t first, std::int64_t count) {
  Shape shape = x.shape();
  const std::int64_t extent = std::exchange(shape[axis], count);
  Tensor y = blank_like(x, shape);
  if (x.size() == 0) return y;
  if (x.quantization && x.quantization->axis && y.size() > 0)
    y.quantization = windowed(*x.quantization, axis, first, count);
  const std::size_t step =
      element_count({shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()});
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const std::size_t row = lane / step;
    const std::size_t source = row / count * extent + (first + row % count) % extent;
    y.set_bits(lane, x.bits(source * step + lane % step));
  }
  return y;
}

Tensor reshaped(const Tensor& x, Shape shape) {
  Tensor y = blank_like(x, std::move(shape));
  std::ranges::copy(x.bytes(), y.bytes().begin());
  return y;
}

Tensor as_one_row(const Tensor& x) { return reshaped(x, {static_cast<std::int64_t>(x.size())}); }

Tensor squeezed(const Tensor& x, std::size_t axis) {
  Shape shape = x.shape();
  shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
  return reshaped(x, shape);
}

std::vector<std::int64_t> shorter_extents(std::int64_t extent) {
  std::vector<std::int64_t> extents;
  if (extent > 1) extents.push_back(1);
  for (std::int64_t cut = extent / 2; cut > 0 && extent > 2; cut /= 2)
    extents.push_back(extent - cut);
  return extents;
}

std::vector<Quantization*> quantizations_of(Case& test) {
  std::vector<Quantization*> all;
  const auto add = [&](std::optional<Quantization>& one) {
    if (one && one->scales.size() == 1) all.push_back(&*one);
  };
  for (std::optional<Tensor>& input : test.inputs) {
    if (input) add(input->quantization);
  }
  for (OutputDeclaration& output : test.outputs) add(output.quantization);
  return all;
}

// Assigning a list of one draws a false warning from GCC 14.
void declare_only_output(Case& test, OutputDeclaration output) {
  test.outputs.clear();
  test.outputs.push_back(std::move(output));
}

void forget_output_shapes(Case& test) {
  for (OutputDeclaration& output : test.outputs) output.shape.reset();
}

void set_if_any(Case& test, std::string_view attribute, AttributeValue value) {
  if (test.attributes.has(attribute)) test.attributes.set(attribute, std::move(value));
}

Case with_constants(Case test, std::size_t choice) {
  test.inputs[0]->constant = choice != 0;
  test.inputs[1]->constant = choice != 1;
  return test;
}

}  // namespace assay
