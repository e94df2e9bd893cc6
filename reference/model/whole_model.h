// A case of tfl.model: a model's file, and then its inputs for one pass after another.
#pragma once

#include "reference/core/op.h"
#include "reference/model/walk.h"

namespace assay::whole_model {

inline constexpr Rule kFileAndInputs{
    "tfl.model.C1",
    "The file is a constant row of ui8 that holds a model. The other inputs and the declared "
    "outputs are the model's, for each pass in turn"};
inline constexpr Rule kLayersHaveAnswers{"tfl.model.U1",
                                         "Every layer has an answer, and every output is given"};
inline constexpr Rule kExactActivations{
    "tfl.model.U2", "No layer reads an element for which another layer allows several values"};

// The case has a first input, and must outlive these.
std::string_view file_of(const Case& any);
inline std::size_t passes_of(const Case& any) {
  return static_cast<std::size_t>(any.attributes.get<std::int64_t>("passes"));
}
// The numbers that its layers have in the model that they were taken from.
inline const Integers& layers_of(const Case& any) { return any.attributes.get<Integers>("layers"); }

// How it breaks the rule C1, if it does. Throws Error if the file is damaged.
std::optional<Reject> check_operands(const Case& any);

// Whether it keeps that rule. The next two are for a case that does.
bool has_operands(const Case& any);

std::vector<Walk::Held> inputs_in_pass(const Case& test, std::size_t pass);

// The model's outputs, for one pass after another. `hooks` may watch each step, or tamper with it.
Expectation run(const Case& test, const Profile& profile, const Walk::Hooks& hooks = {});

// `inputs` are for one pass after another. The graph is that of the file.
Case make_case(std::string_view file, const ModelGraph& graph, std::vector<Tensor> inputs,
               std::size_t passes, Integers layers);

}  // namespace assay::whole_model
