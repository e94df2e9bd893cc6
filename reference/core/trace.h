#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/text.h"

namespace assay {

// One element of one of a case's outputs.
struct Place {
  std::size_t output = 0;
  std::size_t lane = 0;
};

// Every intermediate value on the way to one lane of one output.
struct Trace {
  struct Step {
    std::string name;
    std::string value;
    std::string formula;
  };

  template <typename Value>
  void note(std::string_view name, const Value& value, std::string_view formula) {
    steps.push_back({std::string(name), text(value), std::string(formula)});
  }

  static Trace to(Place place) { return {place.lane, place.output}; }
  Place place() const { return {output, lane}; }

  std::size_t lane = 0;
  std::size_t output = 0;
  std::vector<Step> steps = {};
};

// The trace, if it is for this output.
inline Trace* trace_of_output(Trace* trace, std::size_t output) {
  return trace && trace->output == output ? trace : nullptr;
}

// The trace, if it is for this lane.
inline Trace* trace_of(Trace* trace, std::size_t lane) {
  return trace && trace->lane == lane ? trace : nullptr;
}

}  // namespace assay
