#include "reference/patterns/pooling.h"

#include "reference/patterns/window.h"
#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

class Windows final : public Layout {
 public:
  explicit Windows(const Case& valid)
      : Layout(valid, valid.inputs[0]->shape()), window(window_of(valid)) {
    shape[1] = window.rows.outputs();
    shape[2] = window.columns.outputs();
    most_terms = std::min(window.rows.filter, window.rows.size) *
                 std::min(window.columns.filter, window.columns.size);
  }

  void locate(std::size_t /*input*/, std::size_t /*first*/,
              std::span<std::int64_t> out) const override {
    std::ranges::fill(out, kOutside);
  }

  void terms(std::size_t /*input*/, std::size_t lane, Integers& out) const override {
    const auto pixel = static_cast<std::int64_t>(lane) / shape[3];
    if (std::exchange(last_pixel_, pixel) != pixel)
      window.list_taps(pixel / shape[2] % shape[1], pixel % shape[2], taps_);
    const std::int64_t image = pixel / shape[2] / shape[1];
    const std::int64_t channel = static_cast<std::int64_t>(lane) % shape[3];
    out.clear();
    for (const Tap& tap : taps_)
      out.push_back((image * window.rows.size * window.columns.size + tap.pixel) * shape[3] +
                    channel);
  }

  Window window;

 private:
  // The channels of a pixel come one after another, and have the same taps.
  mutable std::int64_t last_pixel_ = -1;
  mutable std::vector<Tap> taps_;
};

class Pooling final : public Pattern {
 public:
  Kind kind() const override { return Kind::window; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t /*output*/) const override {
    return std::make_unique<Windows>(valid);
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const Window window = window_of(layout.test);
    return text(
        "the window ", describe_terms(layout, lane), ", filter ", window.rows.filter, " x ",
        window.columns.filter, window.describe(),
        has_bounded_activation(layout.test)
            ? describe_output(layout, lane) + describe_attributes(layout.test, {"activation"})
            : "");
  }

  void note(Trace& trace, const Layout& layout) const override {
    const Index at = index_of(trace.lane, layout.shape);
    window_of(layout.test).note(trace, at[1], at[2]);
  }
};

}  // namespace

std::shared_ptr<const Pattern> pooling() { return std::make_shared<Pooling>(); }

}  // namespace assay::frame
