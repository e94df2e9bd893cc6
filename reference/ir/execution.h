// Runs a function on terms. An op that the reference does not model gives free values, and is kept
// as an event, which the other side of a proof must have too.
#pragma once

#include <deque>
#include <unordered_map>

#include "reference/ir/definition.h"
#include "reference/terms/evaluate.h"

namespace assay::ir {

inline constexpr std::size_t kMostOperations = 10'000;
inline constexpr std::size_t kMostElements = 1 << 19;

// Why the function is past those limits. Nothing if it is within them.
std::optional<std::string> why_too_large(const Operation& function, bool is_uniform);

// Whether all that the reference models in it treats every element of a value alike.
bool is_uniform(const Operation& function);
// Whether both are, with the same type.
bool are_uniform(const Operation& original, const Operation& result);

// Whether it is one block of ops that the reference knows by name, and a return.
bool has_only_known_ops(const Operation& function);

// The values that come from outside, which both sides of a proof share.
class Inputs {
 public:
  static constexpr std::size_t kArguments = SIZE_MAX;

  explicit Inputs(World& world) : world_(world) {}

  // Of an event, or of the function. A value of a type that is not modelled has one element.
  Elements of(std::size_t event, std::size_t position, const Type& type);
  // From now on it gives the constants that the other's values have at the point.
  void fix_as(const Inputs& other, terms::Valuation& point);
  // The event whose value holds this variable. kArguments for any other variable.
  std::size_t event_of(terms::TermId variable) const;

 private:
  World& world_;
  std::map<std::tuple<std::size_t, std::size_t, std::string>, Elements> values_;
  std::unordered_map<terms::TermId, std::size_t> events_;
};

struct Event {
  enum class Kind { operation, block, end_of_block };

  Kind kind;
  const Operation* op;  // for a block, the one that holds it
  const Block* block;
  std::vector<const Elements*> operands;
  Term is_undefined;            // by then
  bool always_happens;          // it is in the function's first block
  std::string why_opaque = {};  // if the reference knows its name
};

struct Definition {
  const Value* value;
  const Operation* op;  // null for an argument
  Elements elements;
  bool is_free;  // the op is not modelled
};

struct Execution {
  Effects effects = {};
  std::deque<Definition> values = {};
  std::vector<Event> events = {};
};

// It may change the elements of each value that a modelled op defines.
using Amend = std::function<void(const Value& value, Elements& elements)>;

// Throws Unmodelled for a value that is used before it is defined, or as another type. The function
// must outlive the execution.
Execution execute(World& world, Inputs& inputs, const Operation& function, Side side,
                  std::vector<Elements> arguments, const Amend& amend = nullptr);

std::vector<Elements> free_arguments(Inputs& inputs, const Operation& function);

}  // namespace assay::ir
