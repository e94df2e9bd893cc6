#include "reference/lane/formula.h"

#include <optional>

#include "reference/core/text.h"
#include "reference/lane/integers.h"
#include "reference/numeric/elementary.h"

namespace assay::frame {
namespace {

// How tightly a formula's outermost operation binds.
enum class Binding { words, comparison, bits, sum, product, atom };

struct Phrase {
  std::string within(Binding outer) const {
    return binding < outer ? text("(", words, ")") : words;
  }

  std::string words;
  Binding binding = Binding::atom;
};

class Printer {
 public:
  Printer(const Program& program, std::span<const Value> values)
      : program_(program), values_(values) {}

  Phrase spelled_out(NodeId id) const {
    const Node& node = program_[id];
    switch (node.operation) {
      case Operation::constant:
        return {node.type == kF32 ? text(single_of(static_cast<Bits>(node.value)))
                                  : describe_value(node, node.value)};
      case Operation::parameter:
      case Operation::element:
      case Operation::term:
      case Operation::position:
      case Operation::count: return {node.label()};
      case Operation::inside: return {text("inside ", node.name), Binding::comparison};
      case Operation::step:
        if (!node.formula.empty()) return {std::string(node.formula), Binding::words};
        return mentioned(node.of[0]);
      case Operation::fits: return mentioned(node.of[0]);
      case Operation::add: return infix(node, "+", Binding::sum);
      case Operation::subtract:
        if (is_zero(node.of[0])) return {"-" + operand(node, 1, Binding::atom), Binding::product};
        return infix(node, "-", Binding::sum);
      case Operation::multiply: return infix(node, "*", Binding::product);
      case Operation::bit_and: return infix(node, "&", Binding::bits);
      case Operation::bit_or: return infix(node, "|", Binding::bits);
      case Operation::less: return infix(node, "<", Binding::comparison);
      case Operation::equal: return infix(node, "=", Binding::comparison);
      case Operation::shift_left:
        if (operand(node, 0) == "1") return {power(node)};
        return {text(operand(node, 0, Binding::product), " * ", power(node)), Binding::product};
      case Operation::shift_right: return quotient(node, power(node), Rounds::down);
      case Operation::round_shift: return quotient(node, power(node), node.rounds);
      case Operation::round_divide:
        return quotient(node, operand(node, 1, Binding::atom), node.rounds);
      case Operation::select: return selection(node);
      case Operation::wrap:
        return {text(operand(node, 0), ", wrapped to ", node.type.name()), Binding::words};
      case Operation::fadd: return in_floats(node, "+");
      case Operation::fsub: return in_floats(node, "-");
      case Operation::fmul: return in_floats(node, "*");
      case Operation::fdiv: return in_floats(node, "/");
      case Operation::to_float: return call(node, node.type.name());
      case Operation::to_integer:
        return {text(operand(node, 0), " to an integer, ", words_for(node.rounds)), Binding::words};
      case Operation::sum: return call(node, "sum");
      case Operation::greatest: return call(node, "greatest");
      case Operation::clamp:
      case Operation::fclamp: return call(node, "clamp");
      case Operation::bit_length: return call(node, "bit_length");
      case Operation::lookup: return call(node, "table");
      case Operation::fsqrt: return call(node, "sqrt");
      case Operation::fexp: return call(node, "exp");
      case Operation::library: return call(node, name_of(static_cast<Function>(node.source)));
      case Operation::fremainder: return call(node, "fmod");
      case Operation::is_nan: return call(node, "is_nan");
      case Operation::is_zero: return call(node, "is_zero");
      case Operation::is_infinite: break;
    }
    return call(node, "is_infinite");
  }

 private:
  Phrase mentioned(NodeId id) const {
    const Node& node = program_[id];
    return node.operation == Operation::step ? Phrase{node.label()} : spelled_out(id);
  }

  bool is_zero(NodeId id) const {
    return program_[id].operation == Operation::constant && program_[id].value == 0;
  }

  std::string operand(const Node& node, std::size_t i, Binding outer = Binding::comparison) const {
    return mentioned(node.of[i]).within(outer);
  }

  Phrase infix(const Node& node, std::string_view sign, Binding binding) const {
    const auto tighter = static_cast<Binding>(static_cast<int>(binding) + 1);
    return {text(operand(node, 0, binding), " ", sign, " ", operand(node, 1, tighter)), binding};
  }

  Phrase in_floats(const Node& node, std::string_view sign) const {
    return {text(node.type.name(), "(", infix(node, sign, Binding::product).words, ")")};
  }

  Phrase call(const Node& node, std::string_view name) const {
    std::string operands;
    for (std::size_t i = 0; i < node.of.size() && node.of[i] != kNoNode; ++i)
      operands += text(i == 0 ? "" : ", ", operand(node, i));
    return {text(name, "(", operands, ")")};
  }

  std::string power(const Node& node) const {
    const Node& count = program_[node.of[1]];
    const bool is_known = !values_.empty() && count.name.empty() && count.scope != Scope::term;
    return "2^" + (is_known ? describe_value(count, values_[node.of[1]])
                            : operand(node, 1, Binding::atom));
  }

  Phrase quotient(const Node& node, const std::string& divisor, Rounds rounds) const {
    return {text(operand(node, 0, Binding::product), " / ", divisor, ", ", words_for(rounds)),
            Binding::words};
  }

  Phrase selection(const Node& node) const {
    const Node& truth = program_[node.of[0]];
    if (truth.operation == Operation::less) {
      const std::string a = operand(truth, 0);
      const std::string b = operand(truth, 1);
      const std::pair arms{operand(node, 1), operand(node, 2)};
      if (arms == std::pair{b, a}) return {text("max(", a, ", ", b, ")")};
      if (arms == std::pair{a, b}) return {text("min(", b, ", ", a, ")")};
    }
    return {text(operand(node, 1), " if ", operand(node, 0), ", else ", operand(node, 2)),
            Binding::words};
  }

  const Program& program_;
  std::span<const Value> values_;
};

}  // namespace

std::string describe_value(const Node& node, Value value) {
  if (node.type.is_float()) return node.type.describe(static_cast<Bits>(value));
  std::string digits;
  for (Bits rest = value < 0 ? -static_cast<Bits>(value) : value; rest > 0 || digits.empty();
       rest /= 10)
    digits.insert(digits.begin(), static_cast<char>('0' + static_cast<int>(rest % 10)));
  return value < 0 ? "-" + digits : digits;
}

std::string formula_of(const Program& program, NodeId id, std::span<const Value> values) {
  std::string words = Printer(program, values).spelled_out(id).words;
  const Node& node = program[program.behind(id)];
  if (values.empty() || node.of[0] == kNoNode) return words;
  const Value b = node.of[1] == kNoNode ? 0 : values[node.of[1]];
  return is_at_a_tie(node, program[node.of[0]].type, values[node.of[0]], b) ? words + "  <- a tie"
                                                                            : words;
}

bool is_at_a_tie(const Node& node, ElementType of, Value a, Value b) {
  if (node.operation == Operation::round_shift) {
    // The bits that are shifted out are a one and then zeros.
    return b > 0 && static_cast<Bits>(a) << (128 - shift_count(b)) == Bits{1} << 127;
  }
  if (node.operation == Operation::round_divide)
    return divided(a, b, Rounds::ties_up) != divided(a, b, Rounds::ties_down);
  if (node.operation != Operation::to_integer) return false;
  const std::optional<BinaryNumber> x = value_of(of.format(), static_cast<Bits>(a));
  return x && is_at_a_tie({Operation::round_shift}, kExact, static_cast<Value>(x->significand),
                          -x->exponent);
}

}  // namespace assay::frame
