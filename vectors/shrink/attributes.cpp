#include <bit>

#include "vectors/shrink/reductions.h"

namespace assay {
namespace {

using Values = std::vector<AttributeValue>;

struct Simpler {
  Values operator()(std::monostate /*left out*/) const { return {}; }
  Values operator()(bool /*only the default is simpler*/) const { return {}; }

  Values operator()(std::int64_t value) const {
    Values values;
    for (const std::int64_t other : integers_below(value)) values.emplace_back(other);
    // It may be a mask.
    for (int bit = 0; bit < 32; ++bit) values.emplace_back(value & UINT32_MAX & ~(1LL << bit));
    std::erase_if(values, [&](const AttributeValue& other) {
      return std::get<std::int64_t>(other) < spec.min || std::get<std::int64_t>(other) > spec.max;
    });
    return values;
  }

  Values operator()(float value) const {
    Values values;
    for (const Bits code : floats_below(kSingle, std::bit_cast<std::uint32_t>(value)))
      values.emplace_back(single_of(code));
    return values;
  }

  Values operator()(const std::string& /*one of the choices*/) const {
    Values values;
    for (const std::string_view choice : spec.choices) values.emplace_back(std::string(choice));
    return values;
  }

  Values operator()(const Integers& list) const {
    Values values;
    for (std::size_t i = 0; i < list.size(); ++i) {
      for (const std::int64_t other : integers_below(list[i])) {
        if (other >= spec.min && other <= spec.max)
          std::get<Integers>(values.emplace_back(list))[i] = other;
      }
    }
    return values;
  }

  Values operator()(const Words& list) const {
    Values values;
    for (const std::string& word : list)
      std::erase(std::get<Words>(values.emplace_back(list)), word);
    return values;
  }

  const AttributeSpec& spec;
};

}  // namespace

std::vector<Case> with_simpler_attributes(const Case& test) {
  std::vector<Case> cases;
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    const AttributeValue& value = test.attributes.values()[i];
    if (value == spec.default_value) continue;
    if (!spec.required) cases.emplace_back(test).attributes.set(spec.name, spec.default_value);
    for (const AttributeValue& other : std::visit(Simpler{spec}, value)) {
      if (other != value) cases.emplace_back(test).attributes.set(spec.name, other);
    }
  }
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    if (test.inputs[i] && test.inputs[i]->constant)
      cases.emplace_back(test).inputs[i]->constant = false;
  }
  return cases;
}

}  // namespace assay
