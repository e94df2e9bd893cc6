#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <string_view>

namespace assay {

// Appends compact JSON to a string, keys in the order given. Golden bytes depend on it.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  // Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view string);
  // As the double of the same value, so that a reader of either precision gets it exactly.
  JsonWriter& value(float number);
  template <std::integral T>
  JsonWriter& value(T number) {
    if constexpr (std::same_as<T, bool>) {
      return raw(number ? "true" : "false");
    } else {
      const fmt::format_int digits(number);
      return raw({digits.data(), digits.size()});
    }
  }

  // A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  template <typename T>
  JsonWriter& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  template <typename Range>
  JsonWriter& list(const Range& items) {
    begin_array();
    for (const auto& item : items) value(item);
    return end_array();
  }

  const std::string& text() const { return text_; }
  std::string line() const { return text_ + '\n'; }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);

  std::string text_;
  bool after_value_ = false;
};

}  // namespace assay
