// MLIR's operations, as its generic form shows them. Attributes stay text until an op reads them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/element_type.h"
#include "reference/core/shape.h"

namespace assay::ir {

inline constexpr int kMostIntegerBits = 4096;

// An integer of any width, index, or a float.
struct Scalar {
  enum class Kind { integer, index, real };

  static Scalar integer(int width) { return {Kind::integer, width}; }
  static Scalar index() { return {Kind::index, 64}; }
  static Scalar real(const FloatFormat& format);
  static std::optional<Scalar> named(std::string_view name);

  bool is_float() const { return kind == Kind::real; }
  bool is_index() const { return kind == Kind::index; }
  bool is_integer() const { return kind == Kind::integer; }
  std::string name() const;

  bool operator==(const Scalar&) const = default;

  Kind kind;
  int width;
  const FloatFormat* format = nullptr;
};

struct Type {
  enum class Container { none, vector, tensor, other };

  static Type named(std::string_view name);
  static Type of(Scalar element) { return {element.name(), Container::none, element}; }
  // A scalar if the shape is empty.
  static Type of(Scalar element, const Shape& shape);
  static Type vector_of(Scalar element, const Shape& shape);

  bool is_scalar() const { return container == Container::none; }
  bool is_vector() const { return container == Container::vector && is_fixed; }
  // In the same container.
  Type with(Scalar other) const;
  std::size_t count() const { return element_count(shape); }

  bool operator==(const Type& other) const { return text == other.text; }

  std::string text;
  Container container = Container::other;
  Scalar element = Scalar::index();
  Shape shape = {};
  bool is_fixed = true;  // it has no scalable or dynamic axis
};

struct Value {
  std::string name;  // "%0", or "%0#1" for one of several results
  Type type;
};

struct Property {
  bool operator==(const Property&) const = default;

  std::string name;
  std::string value = {};  // empty for a unit
};
using Properties = std::vector<Property>;

struct Operation;

struct Block {
  std::string label;
  std::vector<Value> arguments;
  std::vector<Operation> operations;
};

using Region = std::vector<Block>;

// In the user's file. Both are 0 if it is not known.
struct Location {
  std::size_t line = 0;
  std::size_t column = 0;
};

struct Operation {
  // Null if it has none of that name.
  const std::string* property(std::string_view wanted) const;

  std::string name;
  std::vector<Value> operands = {};
  std::vector<Value> results = {};
  Properties properties = {};
  Properties attributes = {};
  std::vector<std::string> successors = {};
  std::vector<Region> regions = {};
  Location location = {};
};

// Any op with a body, a name and a function type, such as func.func or llvm.func.
bool is_function(const Operation& op);
std::string symbol_of(const Operation& op);

// func.func @f, which returns these values.
Operation function_of(std::vector<Value> arguments, std::vector<Operation> operations,
                      std::vector<Value> results);

// Calls visit(op) on the op and on all within it, in the order of the text.
template <typename Op, typename Visit>
void walk(Op& op, const Visit& visit) {
  visit(op);
  for (auto& region : op.regions) {
    for (auto& block : region) {
      for (auto& inner : block.operations) walk(inner, visit);
    }
  }
}

}  // namespace assay::ir
