// The integer operations of a program on Z3's bit-vectors. Every vector is signed, and each result
// is wide enough for any operands of their widths. So nothing wraps, and no bound is taken on
// trust.
#pragma once

#include <z3++.h>

#include <string>
#include <vector>

#include "reference/lane/program.h"

namespace assay::smt {

// The fewest bits that hold every value of the range, with a sign.
unsigned signed_width(const frame::Interval& range);

z3::expr exact_number(z3::context& context, frame::Value value);

// As one of Z3's unbounded integers.
z3::expr exact_integer(z3::context& context, frame::Value value);

// It can take every value of the range, and others that `lies_within` must rule out. A range of one
// value gives that number.
z3::expr exact_unknown(z3::context& context, const std::string& name, const frame::Interval& range);

// Extends the sign, or drops the high bits.
z3::expr resized(const z3::expr& x, unsigned width);

// For a bit-vector, or for one of Z3's integers.
z3::expr lies_within(const z3::expr& x, const frame::Interval& range);
z3::expr rounded_quotient(const z3::expr& floor, const z3::expr& rest, const z3::expr& divisor,
                          frame::Rounds rounds);

// Whether the node computes with floats. One that only moves a float's bits does not.
bool is_float_arithmetic(const frame::Node& node);

// For a node that is neither a leaf, a fold nor float arithmetic.
z3::expr encode_operation(const frame::Program& program, const frame::Node& node,
                          const std::vector<z3::expr>& operands);

// For a fold of integers. It is 0 without terms.
z3::expr encode_fold(z3::context& context, const frame::Node& node,
                     const std::vector<z3::expr>& terms);

}  // namespace assay::smt
