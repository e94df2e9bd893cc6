#include "reference/lane/rewriting.h"

#include <algorithm>

#include "reference/numeric/fixed_point.h"

namespace assay::frame {

Word word_named(Program& program, std::string_view name) {
  const auto found = std::ranges::find(program.nodes, name, &Node::name);
  return Word::at(program, static_cast<NodeId>(found - program.nodes.begin()));
}

void change_step(Program& program, std::string_view name, const std::function<Word(Word)>& change) {
  const NodeId step = word_named(program, name).id_in(program);
  const NodeId changed = change(Word::at(program, program[step].of[0])).id_in(program);
  program.nodes[step].of[0] = changed;
  program.put_in_order();
}

void set_ratio(Program& program, std::string_view multiplier, std::string_view shift, double ratio,
               int extra_shift) {
  const auto set = [&](std::string_view name, std::int64_t value) {
    Known& own = *std::ranges::find(program.parameters, name, &Known::name);
    own.values = {value};
    own.range = {value, value};
  };
  const auto [significand, exponent] = encode_multiplier(ratio);
  set(multiplier, significand);
  set(shift, exponent + extra_shift);
}

}  // namespace assay::frame
