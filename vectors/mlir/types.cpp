#include "vectors/mlir/types.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

namespace assay::mlir_text {
namespace {

std::string nested_list(const Operand& operand, std::size_t axis, std::size_t& lane) {
  if (axis == operand.shape.size()) return scalar_literal(operand, lane++);
  std::string list = "[";
  for (std::int64_t i = 0; i < operand.shape[axis]; ++i) {
    list += (i == 0 ? "" : ", ") + nested_list(operand, axis + 1, lane);
  }
  return list + "]";
}

struct Form {
  std::string type;
  const char* cast_to;    // from the form before
  const char* cast_back;  // to the form before
};

// From the type in memory to the operand's own.
std::vector<Form> forms_of(const Operand& operand, std::int64_t lanes, int release) {
  std::vector<Form> forms{{storage_type(operand), "", ""}};
  const std::string bits = bits_type(operand.type, release);
  if (bits == "index") {
    forms.push_back({bits, "index_cast", "index_cast"});
  } else if (bits != forms[0].type) {
    forms.push_back({bits, "trunci", "extui"});
  }
  if (is_float(operand.type)) forms.push_back({operand.type, "bitcast", "bitcast"});
  for (Form& form : forms) form.type = lanes > 0 ? shaped("vector", {lanes}, form.type) : form.type;
  return forms;
}

std::string value_name(const std::string& name, std::size_t form, std::size_t forms) {
  return form + 1 == forms ? "%" + name : fmt::format("%{}_{}", name, form);
}

}  // namespace

int width_of(const std::string& type) {
  if (type == "index") return 64;
  return type == "tf32" ? 19 : std::stoi(type.substr(type.find_first_of("0123456789")));
}

bool is_float(const std::string& type) { return type.find('f') <= 1; }

std::string bits_type(const std::string& type, int release) {
  if (type == "tf32" && release <= 19) return "i32";
  return is_float(type) ? fmt::format("i{}", width_of(type)) : type;
}

std::string storage_type(const Operand& operand) {
  return fmt::format("i{}", 8 * operand.element_size);
}

std::string shaped(const std::string& container, const std::vector<std::int64_t>& shape,
                   const std::string& element) {
  return fmt::format("{}<{}{}{}>", container, fmt::join(shape, "x"), shape.empty() ? "" : "x",
                     element);
}

std::string scalar_literal(const Operand& operand, std::size_t lane) {
  unsigned __int128 bits = 0;
  std::memcpy(&bits, &operand.bytes[lane * operand.element_size], operand.element_size);
  // These two are refused from 2^(width - 1) up.
  if (operand.type == "index" || operand.type.starts_with("si")) {
    const int unused = 128 - width_of(operand.type);
    return fmt::format("{}", static_cast<__int128>(bits << unused) >> unused);
  }
  return fmt::format("{:#x}", bits);
}

std::string dense_literal(const Operand& operand) {
  std::size_t lane = 0;
  return "dense<" + (operand.count() == 0 ? "" : nested_list(operand, 0, lane)) + ">";
}

std::string load(const std::string& name, const std::string& address, const Operand& operand,
                 std::int64_t lanes, int release) {
  const std::vector<Form> forms = forms_of(operand, lanes, release);
  const auto value = [&](std::size_t form) { return value_name(name, form, forms.size()); };
  std::string text = fmt::format("  {} = llvm.load {} {{alignment = 1}} : !llvm.ptr -> {}\n",
                                 value(0), address, forms[0].type);
  for (std::size_t i = 1; i < forms.size(); ++i) {
    text += fmt::format("  {} = arith.{} {} : {} to {}\n", value(i), forms[i].cast_to, value(i - 1),
                        forms[i - 1].type, forms[i].type);
  }
  return text;
}

std::string store(const std::string& name, const std::string& address, const Operand& operand,
                  std::int64_t lanes, int release) {
  const std::vector<Form> forms = forms_of(operand, lanes, release);
  const auto value = [&](std::size_t form) { return value_name(name, form, forms.size()); };
  std::string text;
  for (std::size_t i = forms.size() - 1; i > 0; --i) {
    text += fmt::format("  {} = arith.{} {} : {} to {}\n", value(i - 1), forms[i].cast_back,
                        value(i), forms[i].type, forms[i - 1].type);
  }
  return text + fmt::format("  llvm.store {}, {} {{alignment = 1}} : {}, !llvm.ptr\n", value(0),
                            address, forms[0].type);
}

}  // namespace assay::mlir_text
