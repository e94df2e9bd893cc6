// MLIR's notation. Unlike MLIR's printer, this one keeps the brackets of a + (b + c), since which
// folds fire depends on them.
#pragma once

#include <string>

#include "reference/affine/evaluate.h"

namespace assay::affine {

std::string to_text(const Expr& expr);
std::string to_text(const Map& map);

std::string describe_point(const Map& space, const Point& point);  // "d0 = 1, s0 = 2"
std::string describe_values(const Map& map,
                            const std::vector<Integer>& values);  // "(1, 2)", "inside"

}  // namespace assay::affine
