#include "reference/patterns/interpolation.h"

#include <array>

namespace assay::frame {
namespace {

class BetweenPixels final : public Layout {
 public:
  BetweenPixels(const Case& valid, FindNeighbours neighbours)
      : Layout(valid, resized_shape(valid)),
        axes_{ResizedAxis(valid, 1), ResizedAxis(valid, 2)},
        neighbours_(neighbours) {}

  const Tensor* operand(std::size_t /*input*/) const override { return test.data(); }

  std::string origin(std::size_t /*input*/, std::int64_t source) const override {
    return Layout::origin(kImage.position, source);
  }

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    const bool is_below = input == kBottomLeft.position || input == kBottomRight.position;
    const bool is_right = input == kTopRight.position || input == kBottomRight.position;
    for (Index at = index_of(first, shape); !out.empty(); go_to_next(at, shape)) {
      const Neighbours rows = neighbours_(test, axes_[0], at[1]);
      const Neighbours columns = neighbours_(test, axes_[1], at[2]);
      const std::int64_t row = at[0] * axes_[0].from + (is_below ? rows.after : rows.before);
      const std::int64_t pixel = row * axes_[1].from + (is_right ? columns.after : columns.before);
      const auto channels = std::min<std::size_t>(shape[3] - at[3], out.size());
      for (std::size_t i = 0; i < channels; ++i)
        out[i] = pixel * shape[3] + at[3] + static_cast<std::int64_t>(i);
      out = out.subspan(channels);
      at[3] = shape[3] - 1;
    }
  }

 private:
  std::array<ResizedAxis, 2> axes_;
  FindNeighbours neighbours_;
};

class Interpolation final : public Pattern {
 public:
  explicit Interpolation(FindNeighbours neighbours) : Pattern(draw_size), neighbours_(neighbours) {}

  Kind kind() const override { return Kind::interpolation; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t /*output*/) const override {
    return std::make_unique<BetweenPixels>(valid, neighbours_);
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const auto corner = [&](const Input& one) {
      const std::int64_t source = layout.source(one.position, lane);
      return text(layout.origin(one.position, source), " = ",
                  layout.test.data()->describe_lane(source));
    };
    return text(describe_resizing(layout.test), ", between ", corner(kTopLeft), " and ",
                corner(kBottomRight));
  }

 private:
  FindNeighbours neighbours_;
};

}  // namespace

std::shared_ptr<const Pattern> interpolation(FindNeighbours neighbours) {
  return std::make_shared<Interpolation>(neighbours);
}

}  // namespace assay::frame
