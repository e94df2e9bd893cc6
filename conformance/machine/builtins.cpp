#include "conformance/machine/builtins.h"

#include <array>
#include <regex>

namespace assay::machine {

const Model* model_of(std::string_view function) {
  static const std::regex kTypes(R"((\.predicated)?(\.(v\d+)?[ip]\d+)*$)");
  static const std::array<std::pair<std::string_view, const Models*>, 4> kPrefixes{
      {{"llvm.arm.mve.", &helium_models()},
       {"llvm.arm.", &dsp_models()},
       {"llvm.", &library_models()},
       {"", &library_models()}}};
  const bool is_of_c =
      function.starts_with("mem") || function.starts_with("__ubsan") || function == "abs";
  for (const auto& [prefix, models] : kPrefixes) {
    if (!function.starts_with(prefix) || (prefix.empty() && !is_of_c)) continue;
    const std::string name(function.substr(prefix.size()));
    auto found = models->find(std::regex_replace(name, kTypes, ""));
    if (found == models->end()) found = models->find(name.substr(0, name.find(".p0")));
    return found == models->end() ? nullptr : &found->second;
  }
  return nullptr;
}

Bits saturating_sum(const Term& a, const Term& b, int width, bool is_unsigned) {
  return saturated(a + b, width, is_unsigned);
}
Bits saturating_difference(const Term& a, const Term& b, int width, bool is_unsigned) {
  return saturated(a - b, width, is_unsigned);
}
Bits greater(const Term& a, const Term& b, int width, bool /*is_unsigned*/) {
  return {max(a, b), width};
}
Bits lesser(const Term& a, const Term& b, int width, bool /*is_unsigned*/) {
  return {min(a, b), width};
}

}  // namespace assay::machine
