// All that the formulas ask of Eigen. It is in one file because each file that includes Eigen is
// slow to compile and to lint.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "oracle/opinion/question.h"

namespace assay::opinion {

// For each lane of the result, the lane of the operand that it reads. Broadcasting positions
// instead of values serves every element type.
Integers broadcast_positions(const Shape& operand, const Shape& result);

constexpr std::int64_t kBorder = -1;

// For each lane of a padded operand, the lane that it reads, or kBorder. `paddings` has a pair for
// each axis, and the result is not empty.
Integers padded_positions(const Shape& operand, std::span<const std::int32_t> paddings);

// The bytes of a row-major matrix that is not empty, cut into blocks of as many columns each.
std::vector<std::vector<std::uint8_t>> column_blocks(std::span<const std::uint8_t> matrix,
                                                     std::int64_t rows, std::int64_t blocks);

// The bytes of row-major matrices with as many rows each, as one matrix. It is not empty.
std::vector<std::uint8_t> side_by_side(std::span<const std::span<const std::uint8_t>> blocks,
                                       std::int64_t rows);

// Some neighbouring columns of a row-major matrix.
struct Columns {
  std::int64_t* first;
  std::int64_t row_stride;
};

// product[i, j] = the sum of (rows[i, k] - zero_point) filters[j, k] over k < depth.
void multiply(std::span<const std::int8_t> rows, std::int32_t zero_point,
              std::span<const std::int8_t> filters, std::int64_t depth, Columns product);

// The same for floats without a zero point, in whatever order Eigen adds them.
void multiply(std::span<const float> rows, std::span<const float> filters, std::int64_t depth,
              float* product, std::int64_t row_stride);

// Each row of a row-major matrix becomes its softmax, with Eigen's own exponential.
void normalize_rows(std::span<float> matrix, std::int64_t columns, float beta);

// For two row-major matrices of one shape, not empty: each row of a times that row of b.
Integers dot_rows(std::span<const std::int64_t> a, std::span<const std::int64_t> b,
                  std::int64_t rows);

enum class Fold { sum, greatest };

// Of each column of a row-major matrix that is not empty.
Integers fold_rows(std::span<const std::int64_t> matrix, std::int64_t columns, Fold fold);

}  // namespace assay::opinion
