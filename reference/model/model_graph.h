// The first subgraph of a TFLite or Circle file, and those that it calls, with every index and
// size checked.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/tensor.h"
#include "reference/model/flat_table.h"
#include "reference/model/lookup_tables.h"
#include "reference/model/model_format.h"

namespace assay {

struct GraphTensor {
  std::string describe_type() const;  // "i8[1, 96, 96, 1]"

  std::string name;
  std::string type_name;
  std::optional<ElementType> type;
  Shape shape;
  bool has_shape;         // else it is a scalar, or is left for the runtime to find
  bool is_state = false;  // it lasts from one run of the model to the next
  std::optional<Quantization> quantization = {};
  std::string_view data = {};                // empty unless it is constant; i4 is two to a byte
  std::optional<LookupTable> lookup = {};    // if the data are indices into it
  std::string signature_name = {};           // of an input, if the model has a signature
  std::optional<std::string> variable = {};  // that a handle stands for
  std::string obstacle = {};                 // why no case can hold it: "is sparse"
};

struct GraphOperator {
  static constexpr std::int32_t kAbsent = -1;
  // The codes of the builtins that compute nothing, but run subgraphs or keep a model's variables.
  enum : int {
    kIf = 118,
    kWhile = 119,
    kCallOnce = 129,
    kVarHandle = 142,
    kReadVariable = 143,
    kAssignVariable = 144
  };

  bool runs_subgraphs() const { return code == kIf || code == kWhile || code == kCallOnce; }
  bool keeps_variables() const { return code >= kVarHandle && code <= kAssignVariable; }

  int code;
  std::string name;  // the builtin's, or that of a custom op
  std::vector<std::int32_t> inputs;
  std::vector<std::int32_t> outputs;
  int options_type;
  std::optional<FlatTable> options;
  // The numbers of the subgraphs that it runs: IF's two branches, or WHILE's condition and body.
  std::vector<std::size_t> calls = {};
};

// Its tensors and operators lie among those of the model.
struct Subgraph {
  std::vector<std::int32_t> inputs;
  std::vector<std::int32_t> outputs;
  std::size_t first_operator;
  std::size_t operators;
};

struct ModelGraph {
  const ModelFormat* format = nullptr;
  std::vector<GraphTensor> tensors;
  // Those of the first subgraph, in the order in which they run, and then those that it calls.
  std::vector<GraphOperator> operators;
  std::size_t own_operators = 0;
  std::vector<std::int32_t> inputs;  // without any that is constant
  std::vector<std::int32_t> outputs;
  std::map<std::size_t, Subgraph> called = {};  // by number; never the first
  std::size_t further_subgraphs = 0;            // that nothing calls
};

// The graph points into the bytes, which are aligned to 8. Throws Error with the cause, but without
// the file's name.
ModelGraph read_graph(std::string_view file);

}  // namespace assay
