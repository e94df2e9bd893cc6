// Which elements of the inputs each element of one output is made from. A pattern supplies it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "reference/core/case.h"
#include "reference/core/op.h"
#include "reference/core/text.h"
#include "reference/lane/span.h"

namespace assay::frame {

inline constexpr std::int64_t kOutside = -1;

// Gives a number for each element of the output from `first` on.
using Column = std::function<void(std::size_t first, std::span<std::int64_t> out)>;

// The least and the greatest value that each element of an f32 tensor may have.
struct Enclosed {
  void set(std::size_t lane, const Span& span) {
    const auto code_of = [](double end) {
      return std::bit_cast<std::uint32_t>(static_cast<float>(end));
    };
    low.set_bits(lane, code_of(span.has_either_zero ? -0.0 : span.low));
    high.set_bits(lane, code_of(span.high));
  }

  Tensor low;
  Tensor high;
};

class Layout {
 public:
  // The case has an answer, and must outlive this.
  Layout(const Case& valid, Shape result) : test(valid), shape(std::move(result)) {}
  virtual ~Layout() = default;

  std::size_t lanes() const { return element_count(shape); }

  // The tensor that the elements of an input are counted in. It is null if that is absent. A
  // pattern may give one that it has computed, such as the tensors of a variadic input end to end.
  virtual const Tensor* operand(std::size_t input) const { return test.input(input); }
  // Null, unless the pattern has computed the operand by an open program.
  virtual const Enclosed* enclosure_of(std::size_t /*input*/) const { return nullptr; }
  // One of those elements as the case has it: "x[1, 2]".
  virtual std::string origin(std::size_t input, std::int64_t source) const {
    return text(test.op->input_name(input), index_of(source, operand(input)->shape()));
  }

  // The element of the input, or kOutside, for each element of the output from `first` on.
  virtual void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const = 0;

  // The same for one element.
  std::int64_t source(std::size_t input, std::size_t lane) const {
    std::int64_t found = kOutside;
    locate(input, lane, {&found, 1});
    return found;
  }

  // After how many elements of the output those of the input repeat. It is 0 if they may not.
  virtual std::size_t period(std::size_t /*input*/) const { return 0; }

  // The element of the input in each term of a fold. The inputs of one fold have as many.
  virtual void terms(std::size_t /*input*/, std::size_t /*lane*/, Integers& out) const {
    out.clear();
  }

  // Every element's sum of (input 0 + x_offset) * (input 1 + w_offset), where each factor fits 16
  // bits. It is empty if the pattern has no quicker way than to go through the terms.
  virtual Column sums_of_products(std::int64_t /*x_offset*/, std::int64_t /*w_offset*/) const {
    return {};
  }

  const Case& test;
  Shape shape;
  std::size_t most_terms = 0;
  std::size_t run = 1;  // this many neighbouring elements have the same terms
};

}  // namespace assay::frame
