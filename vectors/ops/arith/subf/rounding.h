#pragma once

#include "reference/core/case.h"
#include "reference/numeric/rounding.h"

namespace assay::arith::subf {

inline Rounding rounding_of(const Case& test) {
  return rounding_named(test.attributes.get<std::string>("rounding"));
}

}  // namespace assay::arith::subf
