// A whole program as Z3's bit-vectors, which are signed and exact, as in bit_vectors.h.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "oracle/lane/bit_vectors.h"

namespace assay::smt {

// Gives a parameter, an element, an `inside` or one term. Vectors of any width will do. `term` is 0
// for all but terms.
using Leaves = std::function<z3::expr(frame::NodeId leaf, std::size_t term)>;

struct EncodedProgram {
  // A node outside the folds is the same in each term.
  const z3::expr& at(frame::NodeId id, std::size_t term = 0) const {
    return values[id].at(values[id].size() == 1 ? 0 : term);
  }

  std::vector<std::vector<z3::expr>> values;
};

struct NotEncoded {
  frame::NodeId node;
  std::string why;
};

// Each fold is unrolled to this many terms. Float arithmetic is refused.
std::variant<EncodedProgram, NotEncoded> encode_program(z3::context& context,
                                                        const frame::Program& program,
                                                        const Leaves& leaves, std::size_t terms);

}  // namespace assay::smt
