// A case of tfl.model: a model's file, and then its inputs for one pass after another.
#pragma once

#include "reference/model/walk.h"

namespace assay::whole_model {

// The case has a first input, and must outlive these.
std::string_view file_of(const Case& any);
inline std::size_t passes_of(const Case& any) {
  return static_cast<std::size_t>(any.attributes.get<std::int64_t>("passes"));
}
// The numbers that its layers have in the model that they were taken from.
inline const Integers& layers_of(const Case& any) { return any.attributes.get<Integers>("layers"); }

// Whether it keeps the rule C1. The next two are for a case that does.
bool has_operands(const Case& any);

std::vector<Walk::Held> inputs_in_pass(const Case& test, std::size_t pass);

// The model's outputs, for one pass after another. `hooks` may watch each step, or tamper with it.
Expectation run(const Case& test, const Profile& profile, const Walk::Hooks& hooks = {});

// `inputs` are for one pass after another. The graph is that of the file.
Case make_case(std::string_view file, const ModelGraph& graph, std::vector<Tensor> inputs,
               std::size_t passes, Integers layers);

}  // namespace assay::whole_model
