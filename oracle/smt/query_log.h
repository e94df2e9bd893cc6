#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

namespace assay {

enum class Proof { proved, refuted, unknown };

constexpr std::string_view name_of(Proof proof) {
  return std::array<std::string_view, 3>{"proved", "refuted", "unknown"}.at(
      static_cast<std::size_t>(proof));
}

// If set, it gets each query as a whole SMT-LIB script, whose :status is what Z3 answered.
using QueryLog = std::function<void(std::string_view name, const std::string& script)>;

}  // namespace assay
