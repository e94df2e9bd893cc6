#include "reference/patterns/joined.h"

#include <algorithm>
#include <optional>

#include "reference/frame/op.h"

namespace assay::frame {
namespace {

// A row is all that has the same indices before the axis. Each tensor has a part in every row.
class Joined final : public Layout {
 public:
  Joined(const Case& valid, const Shape& result, std::size_t axis)
      : Layout(valid, result),
        first_(op_of(valid).data),
        rows_(static_cast<std::int64_t>(
            element_count({shape.begin(), shape.begin() + static_cast<std::ptrdiff_t>(axis)}))) {
    for (std::size_t input = first_; input < valid.inputs.size(); ++input)
      starts_.push_back(starts_.back() + static_cast<std::int64_t>(valid.inputs[input]->size()));
  }

  const Tensor* operand(std::size_t /*input*/) const override {
    if (!end_to_end_) {
      auto out = end_to_end_.emplace(test.data()->type(), shape).bytes().begin();
      for (std::size_t input = first_; input < test.inputs.size(); ++input)
        out = std::ranges::copy(test.inputs[input]->bytes(), out).out;
    }
    return &*end_to_end_;
  }

  std::string origin(std::size_t /*input*/, std::int64_t source) const override {
    const std::size_t part = part_of(source);
    return text(test.op->input_name(first_ + part),
                index_of(source - starts_[part], test.inputs[first_ + part]->shape()));
  }

  void locate(std::size_t /*input*/, std::size_t first,
              std::span<std::int64_t> out) const override {
    const std::int64_t row_length = starts_.back() / rows_;
    auto lane = static_cast<std::int64_t>(first);
    for (std::int64_t& source : out) {
      const std::int64_t row = lane / row_length;
      const std::int64_t column = lane++ % row_length;
      const std::size_t part = part_of(column * rows_);
      const std::int64_t length = (starts_[part + 1] - starts_[part]) / rows_;
      source = starts_[part] + row * length + column - starts_[part] / rows_;
    }
  }

 private:
  std::size_t part_of(std::int64_t source) const {
    return std::ranges::upper_bound(starts_, source) - starts_.begin() - 1;
  }

  std::size_t first_;
  std::int64_t rows_;
  Integers starts_{0};  // of each tensor among them all, and then their end
  // Most layouts are only asked for their shape.
  mutable std::optional<Tensor> end_to_end_;
};

}  // namespace

std::unique_ptr<Layout> joined(const Case& valid, const Shape& result, std::size_t axis) {
  return std::make_unique<Joined>(valid, result, axis);
}

}  // namespace assay::frame
