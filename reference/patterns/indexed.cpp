#include "reference/patterns/indexed.h"

#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

class ByIndex final : public Layout {
 public:
  ByIndex(const Case& valid, Reading own) : Layout(valid, own.shape), reading(std::move(own)) {
    most_terms = reading.most_terms;
  }

  const Tensor* operand(std::size_t input) const override {
    if (!reading.data || input != test.op->data) return test.input(input);
    if (!data_) data_ = reading.data();
    return &*data_;
  }

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    Index at = index_of(first, shape);
    for (std::int64_t& source : out) {
      source = reading.source ? reading.source(input, at) : kOutside;
      go_to_next(at, shape);
    }
  }

  void terms(std::size_t input, std::size_t lane, Integers& out) const override {
    out.clear();
    if (reading.terms) reading.terms(input, index_of(lane, shape), out);
  }

  Reading reading;

 private:
  mutable std::optional<Tensor> data_;  // most layouts are only asked for their shape
};

class Indexed final : public Pattern {
 public:
  explicit Indexed(Indexing how) : Pattern(how.arrange), how_(how) {
    reads_its_data = how.reads_its_data;
  }

  Kind kind() const override { return Kind::indexed; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t /*output*/) const override {
    return std::make_unique<ByIndex>(valid, how_.reading(valid));
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const Case& test = layout.test;
    std::string line = how_.notation(test);
    if (layout.most_terms > 0) {
      line += ", the terms " + describe_terms(layout, lane);
      if (test.data()->quantization) line += " at " + frame::describe(input_of(test));
    }
    for (const Input& input : op_of(test).inputs) {
      const std::int64_t source = layout.source(input.position, lane);
      if (source == kOutside || !test.has(input) || layout.operand(input.position) != &test[input])
        continue;
      line += text(", ", layout.origin(input.position, source), " = ",
                   test[input].describe_lane(source));
    }
    return line + describe_output(layout, lane);
  }

 private:
  Indexing how_;
};

}  // namespace

std::shared_ptr<const Pattern> indexed(Indexing how) { return std::make_shared<Indexed>(how); }

}  // namespace assay::frame
