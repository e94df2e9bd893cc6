// The first subgraph of a TFLite or Circle file, with every index and size checked.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/tensor.h"
#include "vectors/model/flat_table.h"
#include "vectors/model/lookup_tables.h"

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
  std::string_view data = {};              // empty unless it is constant; i4 is two to a byte
  std::optional<LookupTable> lookup = {};  // if the data are indices into it
  std::string obstacle = {};               // why no case can hold it: "is sparse"
};

struct GraphOperator {
  static constexpr std::int32_t kAbsent = -1;

  int code;
  std::string name;  // the builtin's, or that of a custom op
  std::vector<std::int32_t> inputs;
  std::vector<std::int32_t> outputs;
  int options_type;
  std::optional<FlatTable> options;
};

struct ModelGraph {
  std::vector<GraphTensor> tensors;
  std::vector<GraphOperator> operators;  // in the order in which they run
  std::vector<std::int32_t> inputs;      // without any that is constant
  std::size_t further_subgraphs = 0;
};

// The graph points into the bytes. Throws Error with the cause, but without the file's name.
ModelGraph read_graph(const std::string& file);

}  // namespace assay
