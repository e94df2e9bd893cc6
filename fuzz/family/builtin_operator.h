// How an op is written in a model file of TFLite or Circle.
#pragma once

#include <string_view>
#include <vector>

namespace assay {

struct BuiltinOperator {
  int code;
  int options_type;
  // The attributes in its table of options, in the order of the fields. A word is stored as its
  // position among the attribute's choices.
  std::vector<std::string_view> options;
  // Lists of integers that are constant i32 tensors, after the case's own inputs.
  std::vector<std::string_view> constant_inputs = {};
};

}  // namespace assay
