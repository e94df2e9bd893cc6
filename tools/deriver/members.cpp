#include "tools/deriver/members.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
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
  bool operator==(const NumberType&) const = default;

  std::string_view in_c;
  std::string_view prefix;
  std::string_view for_what;
};
constexpr NumberType kInt32Number{"int32_t", "", "integers of up to 32 bits"};
constexpr NumberType kInt64Number{"int64_t", "int64_", "i64"};
constexpr NumberType kFloatNumber{"float", "float_", "f32"};
constexpr std::array kNumberTypes{kInt32Number, kInt64Number, kFloatNumber};

NumberType number_type_of(const Program& program, const Node& node) {
  if (node.type.is_float()) return kFloatNumber;
  return range_of(kI32).contains(program.parameters[node.source].range) ? kInt32Number
                                                                        : kInt64Number;
}

std::vector<NumberType> number_types_of(const std::vector<Program>& programs,
                                        std::string_view name) {
  std::vector<NumberType> types;
  for (const Program& program : programs) {
    for (const Node& node : program.nodes) {
      if (node.operation != Operation::parameter || node.name != name) continue;
      const NumberType type = number_type_of(program, node);
      if (std::ranges::count(types, type) == 0) types.push_back(type);
    }
  }
  if (types.empty()) types.push_back(kInt32Number);
  return types;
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
  std::map<std::string_view, std::vector<Member>> by_prefix;
  std::size_t tag = 0;
  for (const ParameterSpec& spec : op.declared->parameters) {
    const std::vector<NumberType> types = number_types_of(programs, spec.name);
    const bool has_several = types.size() > 1;
    ++tag;
    for (const NumberType& number : types) {
      const std::string_view prefix = has_several ? number.prefix : "";
      by_prefix[prefix].push_back(
          {std::string(type_in_c(spec.held, number)), text(prefix, spec.name),
           text(spec.meaning, has_several ? text(", for ", number.for_what) : ""), &spec, tag});
    }
  }
  std::vector<Member> members;
  for (const NumberType& number : kNumberTypes)
    std::ranges::move(by_prefix[number.prefix], std::back_inserter(members));
  return members;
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
  const std::string_view prefix = number_type_of(program, node).prefix;
  for (const std::string& wanted : {text(prefix, node.name), text(node.name)}) {
    const auto found = std::ranges::find(members, wanted, &Member::name);
    if (found != members.end()) return *found;
  }
  throw Underivable(text("the arithmetic of ", op_name, " reads ", node.name,
                         ", which is not among its parameters"));
}

}  // namespace assay::derive
