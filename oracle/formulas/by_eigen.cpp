#include "oracle/formulas/by_eigen.h"

#include <Eigen/Core>
#include <numeric>
#include <utility>
#include <vector>

#include "oracle/formulas/shapes.h"

namespace assay::opinion {
namespace {

using Table = Eigen::Matrix<std::int64_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using View = Eigen::Map<Table>;
using ConstView = Eigen::Map<const Table>;
using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace

// One axis at a time, so that a matrix serves every rank: a row is all that lies inside the axis.
Integers broadcast_positions(const Shape& operand, const Shape& result) {
  if (lane_count(result) == 0) return {};
  const Shape aligned = aligned_right(operand, result.size());
  Integers positions(lane_count(operand));
  std::iota(positions.begin(), positions.end(), 0);
  std::int64_t rows = 1;
  for (std::size_t axis = 0; axis < result.size(); rows *= result[axis++]) {
    if (aligned[axis] == result[axis]) continue;
    const std::int64_t columns = std::ssize(positions) / rows;
    Integers stretched(positions.size() * result[axis]);
    View(stretched.data(), rows, columns * result[axis]) =
        ConstView(positions.data(), rows, columns).replicate(1, result[axis]);
    positions = std::move(stretched);
  }
  return positions;
}

Integers padded_positions(const Shape& operand, std::span<const std::int32_t> paddings) {
  Integers positions(lane_count(operand));
  std::iota(positions.begin(), positions.end(), 0);
  Shape shape = operand;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const auto here = shape.begin() + static_cast<std::ptrdiff_t>(axis);
    const std::int64_t rows = lane_count({shape.begin(), here});
    const std::int64_t step = lane_count({here + 1, shape.end()});
    const std::int64_t columns = *here * step;
    *here += std::int64_t{paddings[2 * axis]} + paddings[2 * axis + 1];
    Integers padded(lane_count(shape), kBorder);
    View(padded.data(), rows, *here * step).middleCols(paddings[2 * axis] * step, columns) =
        ConstView(positions.data(), rows, columns);
    positions = std::move(padded);
  }
  return positions;
}

std::vector<std::vector<std::uint8_t>> column_blocks(std::span<const std::uint8_t> matrix,
                                                     std::int64_t rows, std::int64_t blocks) {
  const Eigen::Map<const Bytes> whole(matrix.data(), rows, std::ssize(matrix) / rows);
  const std::int64_t width = whole.cols() / blocks;
  std::vector parts(blocks, std::vector<std::uint8_t>(rows * width));
  for (std::int64_t k = 0; k < blocks; ++k)
    Eigen::Map<Bytes>(parts[k].data(), rows, width) = whole.middleCols(k * width, width);
  return parts;
}

std::vector<std::uint8_t> side_by_side(std::span<const std::span<const std::uint8_t>> blocks,
                                       std::int64_t rows) {
  std::size_t size = 0;
  for (const auto block : blocks) size += block.size();
  std::vector<std::uint8_t> matrix(size);
  Eigen::Map<Bytes> whole(matrix.data(), rows, std::ssize(matrix) / rows);
  std::int64_t column = 0;
  for (const auto block : blocks) {
    const std::int64_t width = std::ssize(block) / rows;
    whole.middleCols(column, width) = Eigen::Map<const Bytes>(block.data(), rows, width);
    column += width;
  }
  return matrix;
}

// As in gemmlowp, the lanes are multiplied raw, and the zero point comes in through each filter's
// sum. Doubles are exact here, and Eigen has vector code for them.
void multiply(std::span<const std::int8_t> rows, std::int32_t zero_point,
              std::span<const std::int8_t> filters, std::int64_t depth, Columns product) {
  using Reals = Eigen::Map<const Eigen::MatrixXd>;
  const std::vector<double> wide_rows(rows.begin(), rows.end());
  const std::vector<double> wide_filters(filters.begin(), filters.end());
  // These are column-major, so each is the transpose of its span.
  const Reals left(wide_rows.data(), depth, std::ssize(rows) / depth);
  const Reals right(wide_filters.data(), depth, std::ssize(filters) / depth);
  const Eigen::MatrixXd raw = left.transpose().lazyProduct(right);
  for (Eigen::Index j = 0; j < raw.cols(); ++j) {
    const double offset = zero_point * right.col(j).sum();
    for (Eigen::Index i = 0; i < raw.rows(); ++i)
      product.first[i * product.row_stride + j] = static_cast<std::int64_t>(raw(i, j) - offset);
  }
}

void multiply(std::span<const float> rows, std::span<const float> filters, std::int64_t depth,
              float* product, std::int64_t row_stride) {
  using Floats = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Map<const Floats> a(rows.data(), std::ssize(rows) / depth, depth);
  const Eigen::Map<const Floats> b(filters.data(), std::ssize(filters) / depth, depth);
  Eigen::Map<Floats, 0, Eigen::OuterStride<>>(
      product, a.rows(), b.rows(), Eigen::OuterStride<>(row_stride)) = a.lazyProduct(b.transpose());
}

void normalize_rows(std::span<float> matrix, std::int64_t columns, float beta) {
  for (; !matrix.empty(); matrix = matrix.subspan(columns)) {
    Eigen::Map<Eigen::ArrayXf> row(matrix.data(), columns);
    row = ((row - row.maxCoeff()) * beta).exp();
    row *= 1 / row.sum();
  }
}

Integers dot_rows(std::span<const std::int64_t> a, std::span<const std::int64_t> b,
                  std::int64_t rows) {
  const ConstView left(a.data(), rows, std::ssize(a) / rows);
  const ConstView right(b.data(), rows, std::ssize(b) / rows);
  Integers products(rows);
  for (Eigen::Index i = 0; i < rows; ++i) products[i] = left.row(i).dot(right.row(i));
  return products;
}

Integers fold_rows(std::span<const std::int64_t> matrix, std::int64_t columns, Fold fold) {
  const ConstView table(matrix.data(), std::ssize(matrix) / columns, columns);
  Integers folded(columns);
  for (Eigen::Index j = 0; j < columns; ++j)
    folded[j] = fold == Fold::sum ? table.col(j).sum() : table.col(j).maxCoeff();
  return folded;
}

}  // namespace assay::opinion
