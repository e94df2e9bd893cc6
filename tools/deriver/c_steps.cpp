#include "tools/deriver/c_steps.h"

#include <set>

#include "reference/lane/formula.h"
#include "reference/lane/integers.h"
#include "reference/lane/intervals.h"
#include "reference/numeric/elementary.h"
#include "tools/deriver/c_helpers.h"
#include "tools/deriver/idioms.h"
#include "tools/deriver/kernel_intervals.h"
#include "tools/deriver/words.h"

namespace assay::derive {
using namespace frame;
namespace {

// A longer expression that has no name gets one.
constexpr std::size_t kLongestOperand = 64;

std::optional<std::string_view> helper_for(Function function) {
  switch (function) {
    case Function::log: return "logarithm";
    case Function::expm1: return "exponential_minus_one";
    case Function::sin: return "sine";
    case Function::cos: return "cosine";
    case Function::tanh: break;
  }
  return std::nullopt;
}

class StepWriter {
 public:
  StepWriter(const Program& program, const ParameterStruct& parameters, const Surroundings& around)
      : program_(program),
        parameters_(parameters),
        around_(around),
        intervals_(intervals_for_a_kernel(program)),
        uses_(program.nodes.size()),
        written_(program.nodes.size()),
        names_(around.taken_names.begin(), around.taken_names.end()) {
    count_uses(program.result);
  }

  Statements write() && {
    const Expression result = at(program_[program_.result].of[0]);
    body_ += text(around_.target, result.as(c_type_of(around_.target_type)).code, ";\n");
    return {tables_ + helper_definitions(helpers_),
            (around_.terms ? around_.terms->setup : "") + body_, hoisted_};
  }

 private:
  std::vector<NodeId> operands_of(NodeId id) const {
    if (const auto idiom = idiom_at(program_, id, intervals_)) return idiom->arguments;
    std::vector<NodeId> all(program_[id].of.begin(), program_[id].of.end());
    std::erase(all, kNoNode);
    return all;
  }

  void count_uses(NodeId id) {
    if (uses_[id]++ > 0) return;
    for (const NodeId operand : operands_of(id)) count_uses(operand);
  }

  std::string type_at(NodeId id) const {
    if (program_[id].type.is_float()) return c_type_of(program_[id].type);
    if (range_of(kI32).contains(intervals_[id])) return "int32_t";
    if (range_of(kI64).contains(intervals_[id])) return "int64_t";
    throw Underivable("a value may need more than 64 bits");
  }

  // It first declares the constants that the expression reads.
  Expression at(NodeId id) {
    if (written_[id]) return *written_[id];
    const Node& node = program_[id];
    if (node.is_fold() || node.operation == Operation::count) return fold(id, "total");
    if (const NodeId own = program_.behind(id);
        node.operation == Operation::step && program_[own].is_fold() && !written_[own])
      return *(written_[id] = fold(own, identifier(node.label())));
    std::vector<Expression> operands;
    for (const NodeId operand : operands_of(id)) {
      Expression own = at(operand);
      const bool nests = node.operation == Operation::select &&
                         own.code.find('?') != std::string::npos &&
                         program_[operand].operation != Operation::element;
      if (nests || (!node.is_alias() && own.code.size() > kLongestOperand))
        own = declared(operand, own);
      operands.push_back(std::move(own));
    }
    const auto idiom = idiom_at(program_, id, intervals_);
    const Expression value = idiom ? call(idiom->helper, operands) : computed(id, operands);
    const bool is_shared = uses_[id] > 1 && !operands.empty() && !names_.contains(value.code);
    written_[id] = node.operation == Operation::step || is_shared ? declared(id, value) : value;
    return *written_[id];
  }

  bool is_a_test(NodeId id) const {
    return program_[id].operation == Operation::less || program_[id].operation == Operation::equal;
  }

  // A maximum reads each term twice.
  Expression term_of(const Node& fold) {
    const Expression value = at(fold.of[0]);
    if (program_[fold.of[0]].operation == Operation::multiply)
      return declared(fold.of[0], value, "product");
    const bool is_long = fold.operation == Operation::greatest && value.binding == Binding::loose;
    return is_long ? declared(fold.of[0], value, "term") : value;
  }

  // The first loop over the terms also counts them.
  Expression fold(NodeId id, const std::string& wanted_name) {
    const Node& node = program_[id];
    if (!around_.terms || (node.type.is_float() && node.operation != Operation::sum))
      throw Underivable("no loop is known for its fold");
    const bool is_shared_by_a_row = !around_.terms->when.empty();
    std::string start;
    std::string each;
    const auto count = std::ranges::find(program_.nodes, Operation::count, &Node::operation);
    if (count != program_.nodes.end() && !written_[count - program_.nodes.begin()]) {
      const std::string name = fresh_name("count");
      written_[count - program_.nodes.begin()] = Expression{name, "int32_t"};
      start = text("int32_t ", name, " = 0;\n");
      each = text("++", name, ";\n");
    }
    if (node.is_fold()) {
      const bool is_sum = node.operation == Operation::sum;
      const std::string name = fresh_name(wanted_name);
      // Only the whole of a sum is sure to fit its type.
      written_[id] = Expression{name, is_sum && !node.type.is_float() ? "int64_t" : type_at(id)};
      if (is_sum && !node.type.is_float() && !range_of(kI64).contains(intervals_[id]))
        throw Underivable("a sum may need more than 64 bits");
      const std::string declared_type = written_[id]->type + " ";
      if (is_shared_by_a_row) hoisted_ += text(declared_type, name, " = 0;\n");
      start += text(is_shared_by_a_row ? "" : declared_type, name, " = ",
                    literal(is_sum ? 0 : intervals_[id].low), ";\n");
      declare_outside(node.of[0]);
      std::string before = std::exchange(body_, "");
      const std::string term = term_of(node).code;
      each += std::exchange(body_, std::move(before));
      each += is_sum ? text(name, " += ", term, ";\n")
                     : text("if (", term, " > ", name, ") ", name, " = ", term, ";\n");
    }
    const std::string loop = start + around_.terms->opening + each + around_.terms->closing;
    body_ += is_shared_by_a_row ? text("if (", around_.terms->when, ") {\n", loop, "}\n") : loop;
    for (NodeId inner = 0; inner < id; ++inner) {
      if (program_[inner].scope == Scope::term) written_[inner].reset();
    }
    return *written_[id];
  }

  // What a term reads and does not change is declared before the loop.
  void declare_outside(NodeId id) {
    if (program_[id].scope != Scope::term) at(id);
    for (const NodeId operand : operands_of(id)) {
      if (program_[id].scope == Scope::term) declare_outside(operand);
    }
  }

  std::string fresh_name(std::string name) {
    while (is_reserved_name(name) || !names_.insert(name).second) name += "_value";
    return name;
  }

  Expression declared(NodeId id, const Expression& value, std::string wanted_name = "") {
    const Node& node = program_[id];
    if (node.operation == Operation::step) wanted_name = identifier(node.label());
    const std::string name =
        fresh_name(wanted_name.empty() ? text("t", ++temporaries_) : wanted_name);
    if (!node.formula.empty()) body_ += text("/* ", name, " is ", node.formula, " */\n");
    body_ += text("const ", type_at(id), " ", name, " = ", value.as(type_at(id)).code, ";\n");
    return {name, type_at(id)};
  }

  // `takes` is the type of every argument, if that is not the result's.
  Expression call(std::string_view helper, const std::vector<Expression>& arguments,
                  const std::string& gives = "int32_t", const std::string& takes = "") {
    helpers_.insert(helper);
    Words codes;
    for (const Expression& one : arguments)
      codes.push_back(one.as(takes.empty() ? gives : takes).code);
    return {text(helper.substr(0, helper.find(':')), "(", joined(codes, ", "), ")"), gives};
  }

  // For a count, a divisor or an index, which in an arm that is not selected may be anything.
  Expression kept_within(NodeId id, const Expression& value, const Interval& room) {
    if (room.contains(intervals_[id])) return value;
    return call(value.type == "int64_t" ? "clamp64" : "clamp",
                {value, {literal(room.low), "int32_t"}, {literal(room.high), "int32_t"}},
                value.type);
  }

  Expression shift(NodeId id, const Expression& x, Expression count) {
    const Node& node = program_[id];
    count = kept_within(node.of[1], count, {0, 62}).as("int32_t");
    const bool is_long = intervals_[node.of[1]].high > 30;
    if (node.operation == Operation::shift_left) {
      // Shifting a negative number to the left is undefined, so this multiplies.
      const Expression one = Expression{"1", "int32_t"}.cast_to(is_long ? "int64_t" : "int32_t");
      const Expression power = infix(one, "<<", count, Binding::loose);
      return x.code == "1" ? power : infix(x, "*", power, Binding::product, type_at(id));
    }
    const Rounds rounds = node.operation == Operation::shift_right ? Rounds::down : node.rounds;
    if (rounds == Rounds::down)
      return infix(x, ">>", count, Binding::loose, is_long ? "int64_t" : "");
    // Linters warn of a product that is widened only afterwards.
    const bool is_short = x.binding == Binding::product && x.type == "int32_t";
    const Expression wide = is_short ? Expression{"(int64_t)" + x.code, "int64_t", x.binding} : x;
    if (rounds == Rounds::ties_up) return call("shift_ties_up", {wide, count}, "int64_t");
    if (rounds == Rounds::ties_away) return call("shift_ties_away", {wide, count}, "int64_t");
    throw Underivable(text("no helper shifts with ", words_for(rounds)));
  }

  Expression quotient(const Node& node, const Expression& x, Expression divisor) {
    if (intervals_[node.of[1]].low < 1)
      divisor =
          kept_within(node.of[1], divisor, {1, std::max<Value>(intervals_[node.of[1]].high, 1)});
    if (node.rounds == Rounds::toward_zero) return infix(x, "/", divisor, Binding::product);
    if (node.rounds == Rounds::ties_away) return call("divide_ties_away", {x, divisor}, "int64_t");
    if (node.rounds == Rounds::down) return call("divide_down", {x, divisor}, "int64_t");
    throw Underivable(text("no helper divides with ", words_for(node.rounds)));
  }

  Expression integer_of(NodeId id, const Expression& x) {
    const Rounds rounds = program_[id].rounds;
    if (rounds == Rounds::ties_away && x.type == "float" && type_at(id) == "int32_t")
      return call("nearest", {x}, "int32_t", x.type);
    if (rounds == Rounds::ties_away) return call("round_ties_away", {x}, "int64_t", x.type);
    if (rounds == Rounds::ties_to_even) return call("round_ties_to_even", {x}, "int64_t", x.type);
    if (rounds == Rounds::down) return call("round_down", {x}, "int64_t", x.type);
    if (rounds == Rounds::toward_zero) return call("truncated", {x}, "int64_t", x.type);
    throw Underivable(text("no helper rounds a float with ", words_for(rounds)));
  }

  Expression entry(const Node& node, const Expression& index) {
    if (!program_.kept_tables.empty()) throw Underivable("it makes a table for each case");
    const std::span<const std::int32_t> table = program_.tables[node.source];
    const auto first = std::ranges::find(program_.tables, table.data(),
                                         [](const auto& one) { return one.data(); });
    const std::string name = text("table", first - program_.tables.begin() + 1);
    if (names_.insert(name).second) {
      Words entries;
      for (const std::int32_t one : table) entries.push_back(literal(one));
      tables_ += text("static const int32_t ", name, "[] = {", joined(entries, ", "), "};\n\n");
    }
    return {text(name, "[", kept_within(node.of[0], index, {0, std::ssize(table) - 1}).code, "]"),
            "int32_t"};
  }

  Expression leaf(NodeId id, bool is_known_inside = false) const {
    const Node& node = program_[id];
    if (node.operation == Operation::constant)
      return {node.type == kF32 ? real_literal(node.value) : literal(node.value), type_at(id)};
    if (node.operation == Operation::position) return {"(int32_t)k", "int32_t"};
    if (node.operation == Operation::parameter) {
      const Member& member = parameters_.member_for(program_, node);
      const bool is_list = member.parameter->held == Held::per_channel;
      return {text("p->", member.name, is_list ? text("[", around_.index, "]") : ""), type_at(id)};
    }
    if (node.operation == Operation::inside)
      return {around_.inside.empty() ? "1" : around_.inside, "int32_t"};
    const std::string& index =
        node.operation == Operation::term ? around_.terms->indices.at(node.source) : around_.index;
    Expression element{node.type == kI4
                           ? text("assay_int4_at(", node.name, ", (size_t)(", index, "))")
                           : text(node.name, "[", index, "]"),
                       node.type.bytes() < 4 ? "int32_t" : c_type_of(node.type)};
    // The struct holds an optional input, as a pointer that may be null.
    if (std::ranges::count(parameters_.members, node.name, &Member::name) > 0)
      element = {node.type == kI32 ? text("p->", node.name, " ? p->", element.code, " : 0")
                                   : text("p->", node.name, " ? ((const ", element.type, "*)p->",
                                          node.name, ")[", index, "] : 0"),
                 element.type, Binding::loose};
    if (!is_known_inside && !around_.inside.empty())
      element = {text(around_.inside, " ? ", element.code, " : 0"), element.type, Binding::loose};
    return element.cast_to(type_at(id));
  }

  // A constant arm of a selection among floats is a float's bits.
  static Expression arm(const Expression& value, const std::string& type) {
    const bool is_bits = value.type.starts_with("int") && !type.starts_with("int");
    if (is_bits && value.code != "0") throw Underivable("it makes a float of bits");
    return is_bits ? Expression{"0.0F", "float"} : value;
  }

  Expression magnitude_is(const Expression& x, std::string_view sign, const std::string& bits) {
    if (x.type != "float") throw Underivable("it classifies a " + x.type);
    const Expression all = call("float_bits", {x}, "uint32_t", x.type);
    return compared(infix(all, "&", {"0x7fffffff", all.type}, Binding::loose), sign,
                    {bits, all.type});
  }

  Expression in_floats(NodeId id, const std::vector<Expression>& of) {
    const Node& node = program_[id];
    if (node.rounding != Rounding::to_nearest_even) throw Underivable("it has a rounding mode");
    switch (node.operation) {
      case Operation::fadd: return infix(of[0], "+", of[1], Binding::sum);
      case Operation::fsub: return infix(of[0], "-", of[1], Binding::sum);
      case Operation::fmul: return infix(of[0], "*", of[1], Binding::product);
      case Operation::fdiv: return infix(of[0], "/", of[1], Binding::product);
      case Operation::fsqrt: return call("square_root", of, "float");
      case Operation::fexp: return call("exponential", of, "float");
      case Operation::library:
        if (const auto helper = helper_for(static_cast<Function>(node.source)))
          return call(*helper, of, "float");
        break;
      case Operation::fclamp:
        if (node.type != kF32) break;
        return call("clamp_float", of, "float");
      case Operation::to_float: return of[0].cast_to(type_at(id));
      case Operation::to_integer: return integer_of(id, of[0]);
      case Operation::is_zero: return compared(of[0], "==", {"0", "int32_t"});
      case Operation::is_nan: return magnitude_is(of[0], ">", "0x7f800000");
      case Operation::is_infinite: return magnitude_is(of[0], "==", "0x7f800000");
      default: break;
    }
    throw Underivable("no C is known for " + formula_of(program_, id));
  }

  Expression computed(NodeId id, std::vector<Expression> of) {
    const Node& node = program_[id];
    if (of.empty()) return leaf(id);
    if (node.is_alias()) return of[0];
    if (node.operation >= Operation::fadd) return in_floats(id, of);
    const std::string type = type_at(id);
    if (node.operation == Operation::select) {
      if (program_[node.of[0]].operation == Operation::inside &&
          program_[node.of[1]].operation == Operation::element)
        of[1] = leaf(node.of[1], /*is_known_inside=*/true);
      const Expression a = arm(of[1], type);
      const Expression b = arm(of[2], type);
      return {
          text(of[0].code.find('?') == std::string::npos ? of[0].code : of[0].within(Binding::sum),
               " ? ", a.within(Binding::sum), " : ", b.within(Binding::sum)),
          common_type(a, b), Binding::loose};
    }
    // An integer operation reads a float's bits.
    for (Expression& one : of) {
      if (one.type == "double") throw Underivable("it reads the bits of a double");
      if (one.type == "float")
        one = call("float_bits", {one}, "uint32_t", one.type).cast_to("int64_t");
    }
    switch (node.operation) {
      case Operation::add: return infix(of[0], "+", of[1], Binding::sum, type);
      case Operation::subtract:
        if (of[0].code != "0" || of[1].type != type || of[1].code.starts_with('-'))
          return infix(of[0], "-", of[1], Binding::sum, type);
        return {"-" + of[1].within(Binding::atom), type, Binding::product};
      case Operation::multiply: return infix(of[0], "*", of[1], Binding::product, type);
      case Operation::bit_and:
        return infix(of[0], is_a_test(node.of[0]) && is_a_test(node.of[1]) ? "&&" : "&", of[1],
                     Binding::loose);
      case Operation::bit_or: return infix(of[0], "|", of[1], Binding::loose);
      case Operation::less: return compared(of[0], "<", of[1]);
      case Operation::equal: return compared(of[0], "==", of[1]);
      case Operation::shift_left:
      case Operation::shift_right:
      case Operation::round_shift: return shift(id, of[0], of[1]);
      case Operation::round_divide: return quotient(node, of[0], of[1]);
      case Operation::clamp:
        if (std::ranges::count(of, "int64_t", &Expression::type) == 0) return call("clamp", of);
        return call("clamp64", of, "int64_t");
      case Operation::wrap:
        if (node.type.width() % 8 != 0) break;
        return Expression{of[0].cast_to(c_type_of(node.type)).within(Binding::atom),
                          node.type.bytes() < 4 ? "int32_t" : c_type_of(node.type)}
            .cast_to(type);
      case Operation::bit_length: return call("bit_length", of, "int32_t", "int64_t");
      case Operation::lookup: return entry(node, of[0]);
      default: break;
    }
    throw Underivable("no C is known for " + formula_of(program_, id));
  }

  const Program& program_;
  const ParameterStruct& parameters_;
  const Surroundings& around_;
  std::vector<Interval> intervals_;
  std::vector<int> uses_;
  std::vector<std::optional<Expression>> written_;
  std::set<std::string> names_;
  std::set<std::string_view> helpers_;
  int temporaries_ = 0;
  std::string tables_;
  std::string body_;
  std::string hoisted_;
};

}  // namespace

Statements statements_of(const Program& program, const ParameterStruct& parameters,
                         const Surroundings& around) {
  return StepWriter(program, parameters, around).write();
}

}  // namespace assay::derive
