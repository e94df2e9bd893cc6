// Each parser of ours, as a target for libFuzzer.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/case.h"

namespace assay::parsers {

struct Parser {
  std::string_view name;
  // Does with the input what the product would. It throws Error to refuse it; anything else that
  // it throws is a fault.
  void (*read)(const std::string& input);
  // Inputs that it accepts. Paths are from the root of the sources.
  std::vector<std::string> (*seeds)();
};

std::span<const Parser> all();

// False if the parser refuses the input.
bool accepts(const Parser& parser, const std::string& input);

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

// A few small cases of each op and type, from the smoke suite.
const std::vector<Golden>& samples();

Parser cases();
Parser results();
Parser known_failures();
Parser requirements();
Parser manifests();
Parser reports();
Parser maps();
Parser functions();
Parser assembly();
Parser models();
Parser npy();
Parser npz();
Parser host_frames();
Parser kit_frames();

}  // namespace assay::parsers
