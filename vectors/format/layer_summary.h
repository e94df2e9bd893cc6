// What is said of a model and its layers, and how the id of a case names its layer.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/case.h"

namespace assay {

// The op and the name may be any bytes that a model holds.
struct LayerSummary {
  std::string op;                 // as assay names it, or else as the model does
  std::string name = {};          // of its output
  std::string output = {};        // "i8[1, 48, 48, 8]"
  std::string why_untested = {};  // empty if it has cases
  std::string note = {};
  bool needs_the_whole_model = false;  // it has no cases of its own, as one that keeps a variable
};

struct ModelSummary {
  std::string file = {};
  std::string sha256 = {};
  std::vector<std::string> inputs = {};  // the user's files
  std::string inputs_sha256 = {};        // one for all
  std::size_t further_subgraphs = 0;     // which are not tested
};

inline constexpr std::array<std::string_view, 6> kLayerCaseNames{"seeded", "input",  "ties",
                                                                 "bounds", "random", "extremes"};

// OP/TYPE/layer-N/NAME. Layers count from 0, as a runtime's nodes do.
std::string layer_case_id(const Case& test, std::size_t layer, std::string_view name);
std::optional<std::size_t> layer_in_id(std::string_view id);
// Whether the case has the activations that reach its layer in a pass.
bool is_of_a_pass(std::string_view id);

// tfl.model/TYPE/whole/NAME
inline constexpr std::string_view kWholeFamily = "/whole/";

}  // namespace assay
