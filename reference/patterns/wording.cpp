#include "reference/patterns/wording.h"

#include <algorithm>

namespace assay::frame {
namespace {

struct Spelling {
  std::string operator()(std::monostate /*absent*/) const { return ""; }
  std::string operator()(bool holds) const { return text(", ", name, holds ? "" : " off"); }
  std::string operator()(const std::string& word) const { return ", " + word; }
  std::string operator()(const Words& words) const {
    std::string line;
    for (const std::string& word : words) line += ", " + word;
    return line;
  }
  std::string operator()(const auto& numbers) const { return text(", ", name, " ", numbers); }

  std::string_view name;
};

}  // namespace

std::string describe(QuantParams own) {
  return text("scale ", own.scale,
              own.zero_point == 0 ? "" : text(", zero point ", own.zero_point));
}

std::string describe_element(const Case& valid, const Input& input, std::size_t lane) {
  const Tensor& x = valid[input];
  std::string line = text(input.name, " = ", x.describe_lane(lane));
  const Slot& slot = find_form(valid)->slots[input.position];
  if (!slot.is_quantized()) return line;
  return text(line, " (", describe(at_lane(*x.quantization, x.shape(), lane)), ")");
}

Integers folded_elements(const Layout& layout, std::size_t lane) {
  Integers terms;
  layout.terms(0, lane, terms);
  for (std::int64_t& term : terms) term = layout.operand(0)->integer(term);
  return terms;
}

std::string describe_terms(const Layout& layout, std::size_t lane) {
  constexpr std::size_t kMostShown = 9;
  const Integers terms = folded_elements(layout, lane);
  if (terms.size() > kMostShown) return text("of ", terms.size(), " elements");
  const ElementType type = layout.test.inputs[0]->type();
  std::string line;
  for (const std::int64_t term : terms)
    line += text(line.empty() ? "" : ", ", type.describe(static_cast<Bits>(term) & type.mask()));
  return text("[", line, "]");
}

std::string describe_output(const Layout& layout, std::size_t lane) {
  const Op& op = op_of(layout.test);
  if (!op.slot_of(*find_form(layout.test), op.outputs[0]).is_quantized()) return "";
  return ", output " +
         describe(at_lane(*quantization_of(layout.test, op.outputs[0]), layout.shape, lane));
}

std::string describe_attributes(const Case& valid, const std::vector<std::string_view>& names) {
  std::string line;
  for (std::size_t i = 0; i < valid.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = valid.attributes.schema()[i];
    const AttributeValue& value = valid.attributes.values()[i];
    if (value != spec.default_value && (names.empty() || std::ranges::count(names, spec.name) > 0))
      line += std::visit(Spelling{spec.name}, value);
  }
  return line;
}

}  // namespace assay::frame
