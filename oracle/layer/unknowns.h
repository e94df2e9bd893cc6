// What a proof leaves free in a case: its elements and its prepared parameters. All else is the
// case's shape.
#pragma once

#include <map>

#include "oracle/exact/meaning.h"
#include "reference/interpreter/interpreter.h"

namespace assay::layer {

using exact::Interval;
using exact::Term;
using exact::Value;

// What a kernel's declared limits say of its parameters.
struct ParameterLimits {
  bool takes_activations = true;
  Interval ratio_exponents{-127, 128};
};

// The others, such as paddings and indices, belong to the shape.
bool is_free_input(const frame::Computation& by, std::size_t input);
// Without one, the offset is 0 for every proof of that shape.
bool has_a_weight_offset(const frame::Computation& by);

class Unknowns {
 public:
  // The case is in scope, and must outlive this.
  Unknowns(exact::Graph& graph, const Case& of, const Profile& under,
           const ParameterLimits& limits);

  // Empty if the arithmetic has no parameter of that name.
  std::span<const Term> parameter(std::string_view name) const;
  // Of a tensor with one scale, if a parameter stands for it.
  std::optional<Term> zero_point_of_input(std::size_t input) const;
  std::optional<Term> zero_point_of_output() const;

  // From here on the truth is assumed. If it gives a parameter one value, that takes its place.
  void assume(const Term& truth);
  // Together they are all of this. In each, a kernel may rely on more.
  std::vector<Unknowns> alternatives() const;

  // The case's own values.
  exact::Point own_point() const;

  const Case* test;
  Profile profile;
  std::vector<std::vector<Term>> inputs;
  std::map<std::string_view, std::vector<Term>> parameters;
  // Between the parameters, in every case that can be prepared.
  std::vector<Term> relations;
  std::vector<Term> assumptions;

 private:
  void add_parameters(const frame::Computation& by, const ParameterLimits& limits);
  void add_inputs(const frame::Computation& by);
  void add_relations(const ParameterLimits& limits);
  Term variable(const Interval& range, Value own);

  exact::Graph* graph_;
  std::vector<std::pair<exact::Id, Value>> own_values_;
};

// The parameter "input1_shift" for "input1_multiplier"; empty for a name that is no multiplier's.
std::string shift_of_multiplier(std::string_view name);

}  // namespace assay::layer
