// What an op declares. Its descriptor, cases, faults, kit and page are all derived from this.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/op.h"
#include "reference/frame/builtin.h"
#include "reference/frame/operands.h"
#include "reference/lane/layout.h"
#include "reference/lane/word.h"
#include "reference/random/random.h"

namespace assay::frame {

class Lane;
struct Method;

// Why a case breaks a rule; nothing if it keeps it.
using Breach = std::optional<std::string>;

template <typename... Parts>
Breach unless(bool holds, const Parts&... why) {
  return holds ? std::nullopt : Breach(text(why...));
}

// Its check may rely on the rules that the op lists before it.
struct Condition {
  std::string_view statement;
  Breach (*check)(const Case& test);
  std::string (*statement_for)(const Op& op) = nullptr;  // where it depends on the op

  // Makes a valid case break it. Without one, random edits are tried until they do.
  void (*spoil)(Case& valid) = nullptr;
  // Makes a case keep it, where drawn operands would not: a divisor of 0 becomes 1.
  void (*mend)(Case& broken) = nullptr;
};

// A breach of Cn is a Reject, and one of Un makes the case Unspecified. Ids are never reused.
struct Numbered {
  bool is_constraint() const { return id.starts_with('C'); }

  std::string_view id;
  Condition condition;
};

// A kind of case that has an answer, and is not at the core level.
struct Caveat {
  Level level;
  std::string_view when;
  bool (*holds)(const Case& valid);
};

// One element of an output, from the elements and terms that the pattern gives it.
using LaneRule = Word (*)(Lane& l);

// Other arithmetic, for some of the cases of a type.
struct Path {
  std::string_view name = {};
  bool (*is_taken)(const Case& typed) = nullptr;
  std::vector<std::string_view> waived = {};  // ids of rules
};

// One way to type the operands.
struct Form {
  std::vector<Slot> slots;  // the inputs, then the outputs
  LaneRule rule;
  Path path = {};
  // The name of a form that a backend gets only if it names it: one that the data's type does not
  // tell from another, or one that a kernel for the op's usual type would not expect.
  std::string_view opt_in_label = {};
  // For a form that the types alone do not tell from a later one. Null is always.
  bool (*is_for)(const Case& typed) = nullptr;
};

// How the kit's struct holds a parameter.
enum class Held {
  number,  // an int32_t, or the int64_t or float that the arithmetic makes of it
  truth,
  int16,
  per_channel,  // a pointer, to memory of the call
  list,         // a count and an array. A case that needs a longer one cannot be prepared
};

// A number that a bare kernel is given. Its place in the op's list is its tag on the wire, so a
// list only ever grows at its end.
struct ParameterSpec {
  std::string_view name;
  std::string_view meaning;
  Integers (*of)(const Case& valid) = nullptr;  // else the arithmetic records it, or it is 0
  Held held = Held::number;
  std::size_t capacity = 0;  // of a list
};

// A mutant of the arithmetic, or a slip of the loops, that no case can tell from it, and so is no
// fault.
struct Harmless {
  std::string_view mutant;
  std::string_view why;
};

// Draws the attributes and the other inputs, to suit the data. It may regroup the data's axes.
// Further tensors of variadic data are left at 0, for the caller to fill.
using Arrange = void (*)(Random& random, Case& test);

// Says which elements of the inputs an element of an output is made from.
class Pattern {
 public:
  enum class Kind {
    elementwise,
    gather,
    window,
    reduction,
    contraction,
    stages,
    recurrence,
    axes,
    interpolation,
    indexed
  };

  explicit Pattern(Arrange own = nullptr) : arrange(own) {}
  virtual ~Pattern() = default;

  virtual Kind kind() const = 0;
  virtual std::unique_ptr<Layout> layout(const Case& valid, std::size_t output) const = 0;

  // The same, where an operand that the pattern computes is not computed by the default method.
  virtual std::unique_ptr<Layout> layout_by(const Method& /*method*/, const Case& valid,
                                            std::size_t output) const {
    return layout(valid, output);
  }

  // What the element is made from, in a line.
  virtual std::string describe(const Layout& layout, std::size_t lane) const = 0;

  // The steps that lead to the elements that it reads.
  virtual void note(Trace& /*trace*/, const Layout& /*layout*/) const {}

  Arrange arrange;             // null if the pattern has families of its own
  bool reads_its_data = true;  // else the values of the data, or its shape, play no part
};

struct Op {
  // Each of those that a counted output stands for has a position of its own.
  Output output(std::size_t position) const;
  const Slot& slot_of(const Form& form, const Output& output) const;
  const Slot& slot_of(const Form& form, const Input& input) const;
  bool is_variadic() const { return inputs.back().presence == Input::variadic; }

  // Its TYPE in case ids and in a backend's `types`. It is empty if the form takes many types.
  std::string label_of(const Form& form) const;

  std::string_view name;
  std::string_view summary;
  std::vector<Input> inputs = {};
  std::vector<Output> outputs = {};
  std::size_t data = 0;  // the input whose type names a form
  std::vector<AttributeSpec> attributes = {};
  std::optional<Builtin> builtin = {};
  std::vector<Numbered> rules;  // in the order of checking
  std::shared_ptr<const Pattern> pattern = {};
  std::vector<Form> forms = {};  // the first that fits a case is taken
  std::vector<Caveat> caveats = {};
  std::vector<Feature> features = {};
  std::vector<ParameterSpec> parameters = {};
  bool (*can_be_prepared)(const Case& valid) = nullptr;  // null if every case can
  std::vector<Harmless> harmless = {};
  // Libraries keep several routines for it, chosen by size and shape. It gets more cases.
  bool is_tuned = false;
};

inline const Op& op_of(const Case& test) { return *test.op->declared; }

// Null if TFLite does not have the op.
inline const Builtin* builtin_of(const OpDescriptor& op) {
  return op.declared && op.declared->builtin ? &*op.declared->builtin : nullptr;
}

std::size_t count_outputs(const Case& any);
// The op's inputs, with one for each tensor that the case gives a variadic input.
std::vector<Input> inputs_of(const Case& any);

// The first whose inputs have the case's types, and whose outputs do too if there is such a one.
// It is null if there is none. A form on the path `skipped` is passed over.
const Form* find_form(const Case& any, std::string_view skipped = {});

ElementType type_of(const Case& typed, const Form& form, const Output& output);

inline std::unique_ptr<Layout> layout_of(const Case& valid, std::size_t output = 0) {
  return op_of(valid).pattern->layout(valid, output);
}

inline Shape result_shape(const Case& valid) { return layout_of(valid)->shape; }

}  // namespace assay::frame
