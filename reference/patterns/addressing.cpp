#include "reference/patterns/addressing.h"

#include "reference/affine/flatten.h"
#include "reference/affine/print.h"

namespace assay::frame {

Integers row_major_steps(const Shape& shape) {
  Integers steps(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis-- > 1;) steps[axis - 1] = steps[axis] * shape[axis];
  return steps;
}

std::string address_map(const Integers& steps, std::int64_t first) {
  affine::Row row = steps;
  row.push_back(first);
  const affine::Map space{.dims = steps.size()};
  return to_text(space.with({affine::rebuild(row, space, {})}));
}

}  // namespace assay::frame
