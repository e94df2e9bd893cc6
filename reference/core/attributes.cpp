#include "reference/core/attributes.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "reference/core/text.h"

namespace assay {
namespace {

struct AttributeText {
  std::string operator()(std::monostate /*left out*/) const { return "not given"; }
  std::string operator()(bool truth) const { return truth ? "true" : "false"; }
  std::string operator()(const Words& list) const {
    std::string words;
    for (const std::string& word : list) words += text(words.empty() ? "" : ", ", word);
    return text("[", words, "]");
  }
  std::string operator()(const auto& plain) const { return text(plain); }
};

}  // namespace

std::string attribute_text(const AttributeValue& value) {
  return std::visit(AttributeText{}, value);
}

Attributes::Attributes(std::span<const AttributeSpec> schema) : schema_(schema) {
  values_.reserve(schema.size());
  for (const AttributeSpec& spec : schema) values_.push_back(spec.default_value);
}

bool Attributes::has(std::string_view name) const {
  return std::ranges::count(schema_, name, &AttributeSpec::name) > 0;
}

void Attributes::set(std::string_view name, AttributeValue value) {
  values_[position(name)] = std::move(value);
}

std::size_t Attributes::position(std::string_view name) const {
  const auto found = std::ranges::find(schema_, name, &AttributeSpec::name);
  if (found == schema_.end()) throw std::logic_error(text("no attribute ", name));
  return found - schema_.begin();
}

}  // namespace assay
