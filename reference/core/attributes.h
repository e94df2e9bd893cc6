#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace assay {

using Integers = std::vector<std::int64_t>;
using Words = std::vector<std::string>;

// monostate is an attribute that has no default and was left out.
using AttributeValue =
    std::variant<std::monostate, bool, std::int64_t, float, std::string, Integers, Words>;

std::string attribute_text(const AttributeValue& value);

enum class AttributeKind { boolean, integer, real, text, integers, words };

struct AttributeSpec {
  std::string_view name;
  AttributeKind kind;
  AttributeValue default_value = {};
  std::vector<std::string_view> choices = {};  // for text and words; empty allows any
  std::int64_t min = INT32_MIN;                // for integer and integers
  std::int64_t max = INT32_MAX;
  bool required = false;
};

// A value for each attribute of one op, in the order of its schema.
class Attributes {
 public:
  // All at their defaults. The schema must outlive this.
  explicit Attributes(std::span<const AttributeSpec> schema);

  std::span<const AttributeSpec> schema() const { return schema_; }
  std::span<const AttributeValue> values() const { return values_; }

  bool has(std::string_view name) const;  // in the schema

  // A name that is not in the schema, or the wrong T, is our own bug.
  template <typename T>
  const T& get(std::string_view name) const {
    return std::get<T>(values_[position(name)]);
  }
  void set(std::string_view name, AttributeValue value);

  bool operator==(const Attributes& other) const { return values_ == other.values_; }

 private:
  std::size_t position(std::string_view name) const;

  std::span<const AttributeSpec> schema_;
  std::vector<AttributeValue> values_;
};

}  // namespace assay
