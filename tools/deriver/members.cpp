#include "tools/deriver/members.h"

#include <array>
#include <set>
#include <sstream>

#include "reference/core/error.h"
#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "reference/lane/intervals.h"
#include "tools/deriver/c_expression.h"
#include "tools/deriver/words.h"

namespace assay::derive {
using namespace frame;
namespace {

// A parameter that differs in type from form to form has a member for each of these that it takes.
struct NumberType {
  std::string_view in_c;
  std::string_view prefix;
  std::string_view for_what;
};
constexpr std::array<NumberType, 3> kNumberTypes{{{"int32_t", "", "integers of up to 32 bits"},
                                                  {"int64_t", "int64_", "i64"},
                                                  {"float", "float_", "f32"}}};

std::size_t number_type_of(const Program& program, const Node& node) {
  if (node.type.is_float()) return 2;
  return range_of(kI32).contains(program.parameters[node.source].range) ? 0 : 1;
}

std::set<std::size_t> number_types_of(const std::vector<Program>& programs, std::string_view name) {
  std::set<std::size_t> types;
  for (const Program& program : programs) {
    for (const Node& node : program.nodes) {
      if (node.operation == Operation::parameter && node.name == name)
        types.insert(number_type_of(program, node));
    }
  }
  return types.empty() ? std::set<std::size_t>{0} : types;
}

std::string_view type_in_c(Held held, const NumberType& number) {
  switch (held) {
    case Held::truth: return "bool";
    case Held::int16: return "int16_t";
    case Held::per_channel: return "int32_t*";
    case Held::list: return "int32_t";
    case Held::number: break;
  }
  return number.in_c;
}

// In the order of the tags, and then those with a prefix.
std::vector<Member> parameter_members(const OpDescriptor& op) {
  std::vector<Program> programs;
  for (const Form& form : op.declared->forms) {
    for (const Output& output : op.declared->outputs)
      programs.push_back(program_of(op, form, output.position));
  }
  std::array<std::vector<Member>, kNumberTypes.size()> groups;
  std::size_t tag = 0;
  for (const ParameterSpec& spec : op.declared->parameters) {
    const std::set<std::size_t> types = number_types_of(programs, spec.name);
    ++tag;
    for (const std::size_t type : types) {
      const std::size_t group = types.size() > 1 ? type : 0;
      const NumberType& number = kNumberTypes.at(type);
      groups.at(group).push_back(
          {std::string(type_in_c(spec.held, number)),
           text(kNumberTypes.at(group).prefix, spec.name),
           text(spec.meaning, types.size() > 1 ? text(", for ", number.for_what) : ""), &spec,
           tag});
    }
  }
  for (std::size_t group = 1; group < groups.size(); ++group)
    std::ranges::move(groups.at(group), std::back_inserter(groups[0]));
  return groups[0];
}

// TFLite's ops came first, and have the short names.
std::string short_name(std::string_view op) {
  return identifier(op.starts_with("tfl.") ? op.substr(4) : op);
}

}  // namespace

Program program_of(const OpDescriptor& op, const Form& form, std::size_t output) {
  const Case example = example_of(op, form);
  return Computation(example, output).program();
}

ParameterStruct::ParameterStruct(const OpDescriptor& op)
    : op_name(op.name),
      stem(identifier(op.name)),
      name(text("assay_", short_name(op.name), "_params")),
      decoder(text("assay_", short_name(op.name), "_prepared")),
      published(&published_for(op)),
      members(parameter_members(op)) {
  for (const Computed& one : published->computed)
    members.push_back({text(one.type), text(one.name), text(one.meaning), nullptr, 0, one.value});
  std::istringstream order{std::string(published->order)};
  auto place = members.begin();
  for (std::string wanted; order >> wanted; ++place) {
    const auto found = std::ranges::find(place, members.end(), wanted, &Member::name);
    if (found == members.end()) throw Error(text(name, " has lost its published member ", wanted));
    std::rotate(place, found, found + 1);
  }
}

std::vector<const Member*> ParameterStruct::with_tag(std::size_t tag) const {
  std::vector<const Member*> found;
  for (const Member& member : members) {
    if (member.tag == tag) found.push_back(&member);
  }
  return found;
}

const Member& ParameterStruct::member_for(const Program& program, const Node& node) const {
  const std::string_view prefix = kNumberTypes.at(number_type_of(program, node)).prefix;
  for (const std::string& wanted : {text(prefix, node.name), text(node.name)}) {
    const auto found = std::ranges::find(members, wanted, &Member::name);
    if (found != members.end()) return *found;
  }
  throw Underivable(text("the arithmetic of ", op_name, " reads ", node.name,
                         ", which is not among its parameters"));
}

}  // namespace assay::derive
