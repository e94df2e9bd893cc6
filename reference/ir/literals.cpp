#include "reference/ir/literals.h"

#include <algorithm>
#include <charconv>

#include "reference/core/text.h"
#include "reference/ir/print.h"

namespace assay::ir {
namespace {

using terms::Number;

// Between commas, blanks and square brackets.
std::vector<std::string_view> items_in(std::string_view list) {
  constexpr std::string_view kBetween = "[], \t\r\n";
  std::vector<std::string_view> items;
  for (std::size_t at = 0; (at = list.find_first_not_of(kBetween, at)) != std::string_view::npos;) {
    items.push_back(list.substr(at, list.find_first_of(kBetween, at) - at));
    at += items.back().size();
  }
  return items;
}

std::string_view inside_angles(std::string_view attribute) {
  const std::size_t start = attribute.find('<') + 1;
  return attribute.substr(start, attribute.find('>') - start);
}

std::optional<std::int64_t> whole_number(std::string_view digits) {
  if (digits.starts_with('+')) digits.remove_prefix(1);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

std::optional<Number> natural_number(const std::string& digits, int base) {
  constexpr std::size_t kMostDigits = std::size_t{2} * kMostIntegerBits;
  Number value;
  if (digits.size() > kMostDigits || value.set_str(digits, base) != 0 || value < 0)
    return std::nullopt;
  return value;
}

int bits_in(const Number& x) { return static_cast<int>(mpz_sizeinbase(x.get_mpz_t(), 2)); }

// "1.500000e+00", without a sign.
std::optional<Number> nearest_float(std::string_view literal, bool is_negative,
                                    const FloatFormat& format) {
  constexpr std::int64_t kMostPower = 6000;
  constexpr int kQuotientBits = 120;
  const std::size_t point = literal.find('.');
  const std::size_t mark = std::min(literal.find_first_of("eE"), literal.size());
  if (point >= mark) return std::nullopt;
  const std::string_view decimals = literal.substr(point + 1, mark - point - 1);
  const auto digits = natural_number(text(literal.substr(0, point), decimals), 10);
  const auto written = mark == literal.size() ? 0 : whole_number(literal.substr(mark + 1));
  if (!digits || !written || *written > kMostPower || *written < -kMostPower) return std::nullopt;
  const std::int64_t power = *written - std::ssize(decimals);
  Number scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, std::abs(power));
  Number above = power > 0 ? Number(*digits * scale) : *digits;
  Number below = power > 0 ? 1 : scale;
  const int shift = kQuotientBits - bits_in(above) + bits_in(below);
  (shift > 0 ? above : below) <<= std::abs(shift);
  const Bits sticky = above % below != 0 ? 1 : 0;
  // MLIR's folders can make a negative number of a type without a sign. Its bits have none.
  const std::optional<Bits> code = nearest_code(
      format,
      {is_negative && !format.exponent_only, terms::low_bits_of(above / below) | sticky, -shift});
  return code ? std::optional(terms::number_of(*code)) : std::nullopt;
}

std::optional<Number> read_element(std::string_view literal, Scalar type) {
  if (literal == "true" || literal == "false") return Number(literal == "true" ? 1 : 0);
  const bool is_negative = literal.starts_with('-');
  literal.remove_prefix(is_negative ? 1 : 0);
  const bool is_hexadecimal = literal.starts_with("0x");
  if (type.is_float() && !is_hexadecimal) return nearest_float(literal, is_negative, *type.format);
  const auto value =
      natural_number(std::string(literal.substr(is_hexadecimal ? 2 : 0)), is_hexadecimal ? 16 : 10);
  if (!value || *value > terms::all_ones(type.width)) return std::nullopt;
  return Number((is_negative ? Number(-*value) : *value) & terms::all_ones(type.width));
}

std::string element_text(const Number& bits, Scalar type) {
  return type.is_float() ? hexadecimal(terms::low_bits_of(bits), type.width) : describe(bits, type);
}

}  // namespace

std::optional<Integers> read_integers(std::string_view attribute) {
  if (attribute.starts_with("array<")) {
    attribute = inside_angles(attribute);
    attribute.remove_prefix(std::min(attribute.find(':'), attribute.size() - 1) + 1);
  } else if (!attribute.starts_with('[')) {
    attribute = attribute.substr(0, attribute.find(':'));
  }
  Integers values;
  for (const std::string_view item : items_in(attribute)) {
    const std::optional<std::int64_t> value = whole_number(item);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

std::string array_text(const Integers& values, std::string_view type) {
  const std::string items = listed(values, [](std::int64_t one) { return text(one); });
  return text("array<", type, values.empty() ? "" : ": ", items, ">");
}

std::string list_text(const Integers& values) { return text(values); }

Words read_words(std::string_view attribute) {
  Words words;
  for (const std::string_view item : items_in(inside_angles(attribute))) {
    if (item != "none") words.emplace_back(item);
  }
  return words;
}

std::optional<std::vector<Number>> read_constant(std::string_view attribute, Scalar element) {
  const bool is_dense = attribute.starts_with("dense<");
  std::vector<Number> elements;
  for (const std::string_view item :
       items_in(is_dense ? inside_angles(attribute) : attribute.substr(0, attribute.find(':')))) {
    std::optional<Number> bits = read_element(item, element);
    if (!bits) return std::nullopt;
    elements.push_back(std::move(*bits));
  }
  return elements;
}

std::string constant_text(const std::vector<Number>& elements, const Type& type) {
  Words items;
  for (const Number& bits : elements) items.push_back(element_text(bits, type.element));
  if (type.text == "i1") return items[0];
  if (type.is_scalar()) return text(items[0], " : ", type.text);
  const bool is_splat = std::ranges::count(items, items[0]) == std::ssize(items);
  return text("dense<", is_splat ? items[0] : nested_text(items, type.shape), "> : ", type.text);
}

std::string describe(const Number& bits, Scalar type) {
  if (type.is_float())
    return ElementType::floating(*type.format).describe(terms::low_bits_of(bits));
  if (type.width == 0) return "0";
  if (type.width == 1) return bits != 0 ? "true" : "false";
  return terms::as_signed(bits, type.width).get_str();
}

std::string nested_text(std::span<const std::string> items, std::span<const std::int64_t> shape) {
  if (shape.empty()) return items[0];
  std::string out = "[";
  for (std::size_t i = 0, rows = shape[0]; i < rows; ++i) {
    const std::size_t size = items.size() / rows;
    out += text(i == 0 ? "" : ", ", nested_text(items.subspan(i * size, size), shape.subspan(1)));
  }
  return out + "]";
}

}  // namespace assay::ir
