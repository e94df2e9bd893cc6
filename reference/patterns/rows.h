// Each element of the output is made from the same element of x, and from folds over its row: the
// elements that differ from it only on the last axis.
#pragma once

#include <cstdint>
#include <memory>

#include "reference/frame/op.h"

namespace assay::frame {

std::shared_ptr<const Pattern> along_rows(Arrange arrange = nullptr);

inline constexpr Condition kHasRows{"x has at least one axis", [](const Case& c) {
                                      return unless(c.data()->rank() > 0, "x has rank 0");
                                    }};

inline std::int64_t row_size(const Case& valid) { return valid.inputs[0]->shape().back(); }

inline std::int64_t row_count(const Case& valid) {
  const auto lanes = static_cast<std::int64_t>(valid.inputs[0]->size());
  return lanes == 0 ? 0 : lanes / row_size(valid);
}

}  // namespace assay::frame
