#pragma once

#include <array>
#include "reference/core/case.h"
#include "vectors/format/json_reader.h"
#include "vectors/format/json_writer.h"

namespace assay {

// Those of an element that is within an interval, in the order of its Freedom.
inline constexpr std::array<std::string_view, 3> kIntervalKeys{"value", "low", "high"};

// Of any list but a tensor's lanes. An item may take a hundred times the memory of its text.
inline constexpr std::size_t kMaxListItems = std::size_t{1} << 20;

Tensor read_tensor(Json json);
ExpectedTensor read_expected_tensor(Json json);
// Throws Error if a result has Python's bare NaN where only some NaNs are right.
void require_bits_of_nans(Json json, const ExpectedTensor& expected);
OutputDeclaration read_declaration(Json json);
float read_float32(Json json, std::string_view what);

void write_json(JsonWriter& out, const Tensor& tensor);
void write_json(JsonWriter& out, const ExpectedTensor& tensor);
void write_json(JsonWriter& out, const OutputDeclaration& declaration);

template <typename T>
void write_json(JsonWriter& out, const std::vector<T>& items) {
  out.begin_array();
  for (const T& item : items) write_json(out, item);
  out.end_array();
}

template <typename Read>
auto read_list(Json json, std::string_view what, Read read, std::size_t most = kMaxListItems) {
  json.limit_size(what, most);
  std::vector<decltype(read(json))> items;
  json.for_each(what, [&](Json item) { items.push_back(read(item)); });
  return items;
}

}  // namespace assay
