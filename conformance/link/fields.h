// The host's side of the tagged fields that messages are made of.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// The backend sent something that the protocol does not allow.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class FieldWriter {
 public:
  void bytes(int tag, std::string_view value);
  void integers(int tag, std::span<const std::int64_t> values);
  void integer(int tag, std::int64_t value) { integers(tag, {&value, 1}); }
  void nested(int tag, const FieldWriter& inner) { bytes(tag, inner.message_); }

  std::string take() { return std::move(message_); }

 private:
  std::string message_;
};

// All of these throw Malformed.
struct Field {
  std::vector<std::int64_t> integers() const;
  std::int64_t integer(std::int64_t min = 0, std::int64_t max = INT64_MAX) const;

  int tag;
  std::string_view value;
};

// Tags above `last_known` are left out, or refused if they are essential.
std::vector<Field> read_fields(std::string_view message, int last_known);

}  // namespace assay
