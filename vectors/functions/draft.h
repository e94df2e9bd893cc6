// A function of MLIR, as it is drawn op by op.
#pragma once

#include "reference/ir/definition.h"
#include "reference/random/random.h"

namespace assay::ir {

// A rewrite mostly wants several things at once, such as a flag on both ops and a constant beside
// each. So they are drawn for a whole function, and not one by one.
struct Mood {
  enum class Flags { none, some, all };

  static Mood drawn(Random& random);
  // A product of two such inputs is mostly beyond proof.
  bool has_wide_inputs() const { return input_bits > 64; }

  std::uint64_t constants_in_eight = 4;
  Flags flags = Flags::some;
  // Inputs past this are made from narrower ones, so that a proof can try them all.
  int input_bits = 12;
  // MLIR folds the constants of a map in 64 bits, and cannot read all that it then prints.
  bool has_maps = false;
  bool has_ranges = false;            // no integer input has the whole range of its type
  bool has_one_flag = false;          // the same on every op that takes it
  bool takes_only_arguments = false;  // each operand is a new one
};

// An end of the type, a small number, a power of two or a neighbour of one, or any.
terms::Number edge_value(Random& random, Scalar type);

Scalar any_integer(Random& random);  // or index
Scalar any_float(Random& random);
Shape small_shape(Random& random, std::size_t rank);

// Whether some draft can apply the op to this type, or make it.
bool can_take(const OpDefinition& definition, Scalar type);

class Draft {
 public:
  Draft(Random& source, const Mood& mood) : random(source), mood_(mood) {}
  // It goes on from a function whose values are numbered as a draft's are.
  Draft(Random& source, const Mood& mood, const Operation& function);

  Random& random;

  Value argument(const Type& type);
  Value constant(const Type& type, const std::vector<terms::Number>& elements);
  Value edge_constant(const Type& type);
  // It depends on an argument.
  Value input(const Type& type);
  // An integer whose range is a part of its type's.
  Value in_a_range(const Type& type);
  // An earlier value, a constant, or a new input.
  Value operand(const Type& type);
  // An index from 0 to `most`, or mostly so if it is an argument.
  Value index_up_to(std::int64_t most);

  // Adds the op, with the value as one of its operands, and returns one of its results. Nothing if
  // the op takes no such value.
  std::optional<Value> apply(const OpDefinition& definition, const Value& main);
  // The same on another value of that type.
  void apply_to_another(const OpDefinition& definition, const Value& like) {
    apply(definition, input(like.type));
  }
  // An op without operands, of this type if it can have it.
  std::optional<Value> make(const OpDefinition& definition, const Type& type);

  std::vector<Value> add(std::string_view name, std::vector<Value> operands,
                         const std::vector<Type>& results, Properties properties = {});
  Properties properties_for(const OpDefinition& definition, Scalar operand);

  const Mood& mood() const { return mood_; }
  const std::vector<Operation>& operations() const { return operations_; }
  // Those that depend on an argument or an op, the latest last.
  const std::vector<Value>& values() const { return values_; }

  Operation finish(std::vector<Value> results) &&;

 private:
  std::optional<Value> apply_to_each(const OpDefinition& definition, const Value& main);
  std::optional<Scalar> converted(Form form, Scalar from);
  Value choose(const Value& main);

  Mood mood_;
  std::string overflow_flags_;  // of the latest op
  std::vector<Value> arguments_;
  std::vector<Operation> operations_;
  std::vector<Value> values_;
};

// For the ops of the dialects vector and affine.
std::optional<Value> apply_to_a_vector(Draft& draft, std::string_view op, const Value& main);
std::optional<Value> apply_to_an_index(Draft& draft, std::string_view op, const Value& main);

}  // namespace assay::ir
