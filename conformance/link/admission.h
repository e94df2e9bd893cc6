// How a case is put to a backend that has declared it.
#pragma once

#include <cstddef>
#include <optional>

#include "reference/core/op.h"
#include "vectors/graphs/model_writer.h"

namespace assay {

struct Admission {
  std::size_t entry;
  std::optional<Prepared> prepared;
  Profile profile = {};  // under which the case is judged
  const ModelFormat* model = nullptr;
  bool is_the_cases_profile = false;
  bool in_place = false;
  bool names_its_function = false;
};

}  // namespace assay
