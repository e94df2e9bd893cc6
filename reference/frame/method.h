// How the vocabulary of Lane computes. An op never looks at this; a profile changes it.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "reference/frame/op.h"

namespace assay::frame {

// Where the ratio s1 s2 / so is rounded to float32: nowhere, after the product, or after both
// steps.
enum class RatioRule { f64, f32_product, f32 };

enum class Rounder {
  twice,    // the product's ties go up, the shift's away from zero
  ties_up,  // both go up
  once,
  in_f32,
  in_f64,
};

struct Method {
  // Rescaling in float32 is XNNPACK's way, and so comes with its bounds.
  bool has_even_bounds() const { return rounds_bounds_to_even || rounder == Rounder::in_f32; }

  std::optional<RatioRule> ratio_rule = {};  // in place of the op's own
  Rounder rounder = Rounder::twice;
  bool rounds_bounds_to_even = false;

  bool sums_in_order = false;  // floats, term after term, with each product rounded
  bool flushes_subnormals = false;
  bool limits_nan_payloads = false;
  bool keeps_infinities = false;

  std::string_view skipped_path = {};

  // It gives the result in place of a form that is on no path of its own. The form's rule has run
  // before it, so it can read the parameters.
  LaneRule rule = nullptr;
  bool has_parameters = true;

  // Each stands in for the op's rule of that id. One without a check lifts the rule.
  std::vector<Numbered> amendments = {};

  // It changes each program once that is recorded, so a slip in one stage reaches the next.
  std::function<void(Program& program)> rewrite = nullptr;
};

}  // namespace assay::frame
