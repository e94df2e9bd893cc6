// What a backend said of one case, and its form as a result line.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "reference/core/attributes.h"
#include "reference/core/expectation.h"
#include "vectors/format/json_reader.h"
#include "vectors/format/json_writer.h"

namespace assay {

struct Computed {
  std::vector<Tensor> outputs = {};
  std::optional<std::string> map = {};  // the text that a transformation gave
  std::vector<Integers> rows = {};
  std::optional<Digest> digest = {};  // of a sweep

  bool operator==(const Computed&) const = default;
};

struct Refused {
  std::string message;
  bool operator==(const Refused&) const = default;
};

struct Declined {
  std::string message;
  bool operator==(const Declined&) const = default;
};

using Answer = std::variant<Computed, Refused, Declined>;

// Neither touches "id".
Answer read_answer(Json json);
void write_members(JsonWriter& out, const Answer& answer);

}  // namespace assay
