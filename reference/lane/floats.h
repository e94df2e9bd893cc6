// What the float operations of a program mean. No result depends on the host's floating point.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "reference/core/expectation.h"
#include "reference/core/trace.h"
#include "reference/lane/program.h"
#include "reference/numeric/soft_float.h"

namespace assay::frame {

// Fills `out` with the node's values. `of` is the type of a.
void apply_to_floats(const Node& node, ElementType of, std::span<std::int64_t> out,
                     const std::int64_t* a, const std::int64_t* b, const std::int64_t* c);
void apply_to_floats(const Node& node, ElementType of, std::span<Value> out, const Value* a,
                     const Value* b, const Value* c);

// The steps of a - b, from flushed operands if it flushes.
template <Wordlike W>
constexpr FloatSubtraction<W> subtract_under(bool flushes, const SoftFloat<W>& arithmetic, W a, W b,
                                             Rounding rounding) {
  if (!flushes) return arithmetic.subtract(a, b, rounding);
  FloatSubtraction<W> steps =
      arithmetic.subtract(arithmetic.flush(a), arithmetic.flush(b), rounding);
  steps.result = arithmetic.flush(steps.result);
  return steps;
}

// Those steps, up to the rounding.
void note_subtraction(Trace& trace, bool flushes, ElementType type, Bits a, Bits b,
                      Rounding rounding);

// The NaNs that LLVM allows as the result of an operation on these operands.
Freedom limited_nans(const FloatFormat& format, std::size_t lane, std::span<const Bits> operands);

}  // namespace assay::frame
