// The kit's struct of an op's prepared parameters.
#pragma once

#include <string>
#include <vector>

#include "reference/frame/op.h"
#include "tools/deriver/published.h"

namespace assay::derive {

struct Member {
  std::string type;
  std::string name;
  std::string meaning;

  // It holds a parameter, or else it is computed.
  const frame::ParameterSpec* parameter = nullptr;
  std::size_t tag = 0;
  std::string_view computed = {};
};

struct ParameterStruct {
  // The op is declared.
  explicit ParameterStruct(const OpDescriptor& op);

  std::vector<const Member*> with_tag(std::size_t tag) const;

  // The one that a parameter node of the program reads. Throws Underivable if the op does not list
  // it.
  const Member& member_for(const frame::Program& program, const frame::Node& node) const;

  std::string_view op_name;
  std::string stem;     // of its files: tfl_add
  std::string name;     // assay_add_params
  std::string decoder;  // assay_add_prepared
  const Published* published;
  std::vector<Member> members;  // none if the op has no parameters
};

// That of the form's example, for one of its outputs.
frame::Program program_of(const OpDescriptor& op, const frame::Form& form, std::size_t output = 0);

}  // namespace assay::derive
