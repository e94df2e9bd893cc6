#include "reference/patterns/rows.h"

#include <numeric>

#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

class Rows final : public Layout {
 public:
  explicit Rows(const Case& valid) : Layout(valid, valid.inputs[0]->shape()) {
    run = most_terms = std::max<std::int64_t>(shape.back(), 1);
  }

  void locate(std::size_t /*input*/, std::size_t first,
              std::span<std::int64_t> out) const override {
    std::iota(out.begin(), out.end(), first);
  }

  void terms(std::size_t input, std::size_t lane, Integers& out) const override {
    out.resize(run);
    locate(input, lane - lane % run, out);
  }
};

class AlongRows final : public Pattern {
 public:
  using Pattern::Pattern;

  Kind kind() const override { return Kind::reduction; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t /*output*/) const override {
    return std::make_unique<Rows>(valid);
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    return text(describe_element(layout.test, op_of(layout.test).inputs[0], lane), " in the row ",
                describe_terms(layout, lane), describe_attributes(layout.test));
  }
};

}  // namespace

std::shared_ptr<const Pattern> along_rows(Arrange arrange) {
  return std::make_shared<AlongRows>(arrange);
}

}  // namespace assay::frame
