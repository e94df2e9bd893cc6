// What LOGISTIC and TANH share.
#pragma once

#include <gemmlowp/fixedpoint/fixedpoint.h>

#include "oracle/formulas/quantized.h"

namespace assay::opinion {

using SeriesArgument = gemmlowp::FixedPoint<std::int32_t, 4>;

// For an i8 x. `level` gives y, before its clamp, where the argument is in range.
Opinion by_series(const Operand& x, const Operand& output, std::int64_t (*level)(SeriesArgument));

// For an i16 x, which `ratio` takes to steps of 1 / 12288. `level` gives y for those.
Opinion by_table(const Operand& x, const Operand& output, double ratio,
                 std::int64_t (*level)(double steps));

// 65536 logistic(position / 24), between the table's entries. The position is below 255.
double table_at(double position);

// With 15 fraction bits, for a whole number of steps of 1 / 12288.
std::int64_t logistic_of_steps(double steps);
std::int64_t tanh_of_steps(double steps);

}  // namespace assay::opinion
