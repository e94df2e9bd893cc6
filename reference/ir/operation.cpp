#include "reference/ir/operation.h"

#include <algorithm>
#include <charconv>

#include "reference/core/text.h"
#include "reference/ir/print.h"

namespace assay::ir {
namespace {

// Takes the digits from the front.
std::optional<std::int64_t> take_extent(std::string_view& rest) {
  std::int64_t extent = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), extent);
  if (error != std::errc() || extent < 0 || extent > kMaxExtent) return std::nullopt;
  rest.remove_prefix(end - rest.data());
  return extent;
}

// What stands between the brackets of a vector or tensor.
bool read_shaped(std::string_view rest, Type& type) {
  while (type.shape.size() < kMaxRank) {
    if (const std::optional<Scalar> element = Scalar::named(rest)) {
      type.element = *element;
      return true;
    }
    const std::size_t end = rest.find('x');
    if (end == std::string_view::npos) return false;
    std::string_view axis = rest.substr(0, end);
    const bool is_open = axis == "?" || axis.starts_with('[');
    const std::optional<std::int64_t> extent = is_open ? 1 : take_extent(axis);
    if (!extent || (!is_open && !axis.empty())) return false;
    type.is_fixed = type.is_fixed && !is_open;
    type.shape.push_back(*extent);
    rest.remove_prefix(end + 1);
  }
  return false;
}

}  // namespace

Scalar Scalar::real(const FloatFormat& format) {
  return {Kind::real, format.width(),
          std::ranges::find(kFloatFormats, format.name, &FloatFormat::name)};
}

std::optional<Scalar> Scalar::named(std::string_view name) {
  if (name == "index") return index();
  if (name.starts_with('i')) {
    name.remove_prefix(1);
    const std::optional<std::int64_t> width = take_extent(name);
    if (!width || !name.empty() || *width > kMostIntegerBits) return std::nullopt;
    return integer(static_cast<int>(*width));
  }
  const auto* format = std::ranges::find(kFloatFormats, name, &FloatFormat::name);
  return format == kFloatFormats.end() ? std::nullopt : std::optional(real(*format));
}

std::string Scalar::name() const {
  if (is_float()) return std::string(format->name);
  return is_index() ? "index" : assay::text("i", width);
}

Type Type::named(std::string_view name) {
  if (const std::optional<Scalar> scalar = Scalar::named(name)) return of(*scalar);
  const bool is_vector = name.starts_with("vector<");
  if ((is_vector || name.starts_with("tensor<")) && name.ends_with('>')) {
    constexpr std::size_t kLead = 7;
    Type type{std::string(name), is_vector ? Container::vector : Container::tensor};
    if (read_shaped(name.substr(kLead, name.size() - kLead - 1), type)) return type;
  }
  return {std::string(name)};
}

Type Type::of(Scalar element, const Shape& shape) {
  return shape.empty() ? of(element) : vector_of(element, shape);
}

Type Type::vector_of(Scalar element, const Shape& shape) {
  std::string name = "vector<";
  for (const std::int64_t extent : shape) name += assay::text(extent, "x");
  return {name + element.name() + ">", Container::vector, element, shape};
}

Type Type::with(Scalar other) const {
  if (is_scalar()) return of(other);
  Type changed = *this;
  changed.element = other;
  changed.text = text.substr(0, text.size() - element.name().size() - 1) + other.name() + ">";
  return changed;
}

const std::string* Operation::property(std::string_view wanted) const {
  const auto found = std::ranges::find(properties, wanted, &Property::name);
  return found == properties.end() ? nullptr : &found->value;
}

std::string symbol_of(const Operation& op) {
  for (const Properties* list : {&op.properties, &op.attributes}) {
    const auto found = std::ranges::find(*list, "sym_name", &Property::name);
    if (found != list->end() && found->value.size() >= 2)
      return found->value.substr(1, found->value.size() - 2);
  }
  return "";
}

bool is_function(const Operation& op) {
  return op.property("function_type") && !symbol_of(op).empty() && op.regions.size() == 1 &&
         !op.regions[0].empty();
}

Operation function_of(std::vector<Value> arguments, std::vector<Operation> operations,
                      std::vector<Value> results) {
  Operation function{
      .name = "func.func",
      .properties = {{"function_type", signature_text(arguments, results)}, {"sym_name", "\"f\""}}};
  operations.push_back({.name = "func.return", .operands = std::move(results)});
  function.regions.emplace_back().push_back({"^bb0", std::move(arguments), std::move(operations)});
  return function;
}

}  // namespace assay::ir
