// One operator of a model as a case: the way back from model_writer.h.
#pragma once

#include <string>
#include <variant>

#include "reference/core/op.h"
#include "reference/model/model_graph.h"

namespace assay {

// Null if assay lacks it.
const OpDescriptor* op_of(const GraphOperator& node);

// Drops the places of inputs that the op does not have. It says why not, if one of those is in use.
// The rest of these take an operator that has been through it.
std::optional<std::string> keep_the_ops_own_inputs(GraphOperator& node);

// The case, whose variable inputs are zero; or why there can be none. Its inputs are the first of
// the operator's. Throws Error if the options are damaged.
std::variant<Case, std::string> case_of(const GraphOperator& node, const ModelGraph& graph);

// The tensor for each output of the case that `case_of` made. That of a state is its input.
std::vector<std::int32_t> results_of(const GraphOperator& node, const OpDescriptor& op);

// With its data, if it is constant. It has no obstacle, and is within the limit for one tensor.
// Throws Error if its compressed data are damaged.
Tensor tensor_of(const GraphTensor& stored);

// What it would take. Saturates far past any limit.
std::size_t bytes_of(const GraphTensor& stored);

}  // namespace assay
