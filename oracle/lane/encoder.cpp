#include "oracle/lane/encoder.h"

#include "reference/core/text.h"

namespace assay::smt {

std::variant<EncodedProgram, NotEncoded> encode_program(z3::context& context,
                                                        const frame::Program& program,
                                                        const Leaves& leaves, std::size_t terms) {
  using frame::Operation;
  EncodedProgram encoded;
  const auto value_of = [&](frame::NodeId id, std::size_t term) {
    const frame::Node& node = program[id];
    if (node.operation == Operation::constant) return exact_number(context, node.value);
    if (node.operation == Operation::count) return exact_number(context, terms);
    if (node.operation == Operation::position) return exact_number(context, term);
    if (node.of[0] == frame::kNoNode) return leaves(id, term);
    std::vector<z3::expr> operands;
    if (node.is_fold()) {
      for (std::size_t i = 0; i < terms; ++i) operands.push_back(encoded.at(node.of[0], i));
      return encode_fold(context, node, operands);
    }
    for (const frame::NodeId operand : node.of) {
      if (operand != frame::kNoNode) operands.push_back(encoded.at(operand, term));
    }
    return encode_operation(program, node, operands);
  };
  for (frame::NodeId id = 0; id < program.size(); ++id) {
    if (is_float_arithmetic(program[id]))
      return NotEncoded{id, text("node ", id, " computes with floats, which are not encoded")};
    const std::size_t copies = program[id].scope == frame::Scope::term ? terms : 1;
    std::vector<z3::expr> own;
    for (std::size_t term = 0; term < copies; ++term) own.push_back(value_of(id, term));
    encoded.values.push_back(std::move(own));
  }
  return encoded;
}

}  // namespace assay::smt
