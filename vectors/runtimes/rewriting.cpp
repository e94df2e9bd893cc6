#include "vectors/runtimes/rewriting.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/interpreter/interpreter.h"
#include "reference/numeric/fixed_point.h"
#include "reference/profiles/profiles.h"

namespace assay::runtimes {
using namespace frame;
namespace {

void replace(Program& program, NodeId id, Word by) {
  const NodeId source = by.id_in(program);
  program.nodes[id].operation = Operation::step;
  program.nodes[id].of = {source, kNoNode, kNoNode};
}

// gemmlowp builds its mask in 64 bits, and cuts it to 32.
Word short_rounding_shift(Word x, Word by) {
  const Word mask = wrap((1 << (by & 63)) - 1, kI32);
  return (x >> (by & 31)) + ((mask >> 1) + (x < 0) < (x & mask));
}

Word long_rounding_shift(Word x, Word by) {
  return wrap(x + (1 << ((by - 1) & 63)), kI64) >> (by & 63);
}

void compute_as_x86(Program& program) {
  const auto word = [&](NodeId id) { return Word::at(program, id); };
  for (NodeId id = 0, size = program.size(); id < size; ++id) {
    const Node node = program[id];
    if (node.operation == Operation::fits && node.type != kWideSum) {
      program.nodes[id].operation = Operation::wrap;
    } else if (node.operation == Operation::to_integer) {
      const Word whole = word(program.append(node));
      replace(program, id, select(wrap(whole, kI32) == whole, whole, INT32_MIN));
    } else if (node.name == "wide product") {
      const std::array left = program[node.of[0]].of;
      replace(program, id, long_rounding_shift(word(left[0]), word(node.of[1]) - word(left[1])));
    } else if (node.operation == Operation::round_shift && node.name == "shift" &&
               node.rounds == Rounds::ties_away) {
      replace(program, id, short_rounding_shift(word(node.of[0]), word(node.of[1])));
    }
  }
  program.put_in_order();
}

// The reference bounds a ratio where every result saturates, and the kernels do not.
void encode_without_a_bound(Program& program, const std::vector<double>& ratios) {
  for (Known& one : program.parameters) {
    const bool is_shift = one.name.starts_with("shift");
    if (!is_shift && !one.name.starts_with("multiplier")) continue;
    for (std::size_t i = 0; i < one.values.size(); ++i) {
      if (!std::isfinite(ratios[i])) continue;
      const auto [significand, exponent] = encode_multiplier(ratios[i]);
      one.values[i] = is_shift ? exponent : significand;
    }
  }
}

bool agree(const Tensor& ours, const Tensor& got, const IsDetermined& is_determined) {
  if (ours.type() != got.type() || ours.shape() != got.shape()) return false;
  for (std::size_t lane = 0; lane < ours.size(); ++lane) {
    if (ours.bits(lane) != got.bits(lane) && (!is_determined || is_determined(lane))) return false;
  }
  return true;
}

}  // namespace

bool answers_on_x86(const Case& computed, const Computed& got, const Rewrite& slip,
                    const IsDetermined& is_determined) {
  if (got.outputs.size() != computed.output_count()) return false;
  return std::ranges::any_of(std::array{"tflm", "litert"}, [&](const char* profile) {
    const Method right = methods_for(computed, find_profile(profile)).usual;
    Method method = right;
    method.rewrite = [&](Program& program) {
      if (computed.output_count() == 1 &&
          std::ranges::count(program.nodes, "wide product", &Node::name) > 0)
        encode_without_a_bound(program, Computation(computed, 0, right).recording.ratios);
      if (slip) slip(program);
      compute_as_x86(program);
    };
    for (std::size_t output = 0; output < got.outputs.size(); ++output) {
      const Computation own(computed, output, method);
      if (!agree(own.result(own.program()), got.outputs[output], is_determined)) return false;
    }
    return true;
  });
}

}  // namespace assay::runtimes
