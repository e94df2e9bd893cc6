// Expressions of C, with their types and no more parentheses than a reader wants.
#pragma once

#include <string>
#include <string_view>

#include "reference/core/element_type.h"
#include "reference/core/error.h"
#include "reference/core/text.h"
#include "reference/lane/program.h"

namespace assay::derive {

// The op is fine, but a starter for it has to be written by hand.
struct Underivable : Error {
  using Error::Error;
};

// How tightly the outermost operator binds. A loose one is put in parentheses inside any other.
enum class Binding { loose, sum, product, atom };

struct Expression {
  std::string within(Binding outer) const { return binding < outer ? text("(", code, ")") : code; }

  // C widens an integer by itself.
  Expression as(std::string_view wanted) const {
    return type == "int32_t" && wanted == "int64_t" ? *this : cast_to(wanted);
  }
  Expression cast_to(std::string_view wanted) const {
    if (type == wanted) return *this;
    return {text("(", wanted, ")", within(Binding::atom)), std::string(wanted)};
  }

  std::string code;
  std::string type;  // any integer that is narrower counts as int32_t
  Binding binding = Binding::atom;
};

inline std::string c_type_of(ElementType type) {
  if (type == kF32) return "float";
  if (type == ElementType::floating(kDouble)) return "double";
  if (type.is_float() || type.width() > 64) throw Underivable("C has no " + type.name());
  return text(type.is_signed() ? "int" : "uint", 8 * type.bytes(), "_t");
}

std::string literal(frame::Value number);
std::string real_literal(frame::Value bits);

std::string common_type(const Expression& a, const Expression& b);
// If `at_least` is int64_t, the operation is done in that type.
Expression infix(Expression a, std::string_view sign, const Expression& b, Binding binding,
                 const std::string& at_least = "");
Expression compared(const Expression& a, std::string_view sign, const Expression& b);

}  // namespace assay::derive
