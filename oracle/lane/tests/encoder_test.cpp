#include "oracle/lane/encoder.h"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "reference/lane/evaluator.h"
#include "reference/lane/intervals.h"
#include "reference/random/random.h"
#include "reference/registry/registry.h"

namespace assay::smt {
namespace {

using namespace frame;

// One element. It reads the first element of each input, and its terms are all of them.
class OneElement final : public Layout {
 public:
  OneElement(const Case& inputs, std::size_t terms) : Layout(inputs, {1}) { most_terms = terms; }

  void locate(std::size_t /*input*/, std::size_t /*first*/,
              std::span<std::int64_t> out) const override {
    out[0] = is_inside ? 0 : kOutside;
  }

  void terms(std::size_t /*input*/, std::size_t /*lane*/, Integers& out) const override {
    out.resize(most_terms);
    std::iota(out.begin(), out.end(), 0);
  }

  bool is_inside = true;
};

// Ends and small numbers come often, since ties and overflows are there.
std::int64_t drawn(Random& random, const Interval& range) {
  const auto low = static_cast<std::int64_t>(std::max<Value>(range.low, INT64_MIN));
  const auto high = static_cast<std::int64_t>(std::min<Value>(range.high, INT64_MAX));
  if (random.one_in(5)) return random.pick({low, high});
  if (random.one_in(3)) return std::clamp(random.between(-9, 9), low, high);
  return random.between(low, high);
}

Case drawn_inputs(Random& random, const Program& program, std::size_t terms) {
  Case test(*all_ops().front());
  for (const Node& node : program.nodes) {
    if (node.operation != Operation::element && node.operation != Operation::term) continue;
    test.inputs.resize(std::max(test.inputs.size(), node.source + 1));
    Tensor& x =
        test.inputs[node.source].emplace(node.type, Shape{static_cast<std::int64_t>(terms) + 1});
    for (std::size_t i = 0; i < x.size(); ++i) x.set_integer(i, drawn(random, range_of(node.type)));
  }
  return test;
}

Interval range_of_leaf(const Program& program, const Node& node) {
  if (node.operation == Operation::parameter) return program.parameters[node.source].range;
  return node.operation == Operation::inside ? Interval{0, 1} : range_of(node.type);
}

// The leaves stay unknown until the program is encoded, so its widths must serve all their values.
void expect_agreement(Program program, const std::string& name, std::size_t terms, int draws) {
  struct Leaf {
    NodeId id;
    std::size_t term;
    z3::expr unknown;
  };
  static z3::context context;
  std::vector<Leaf> leaves;
  const auto leaf = [&](NodeId id, std::size_t term) {
    const Interval range = range_of_leaf(program, program[id]);
    const z3::expr x = exact_unknown(context, text("leaf", leaves.size()), range);
    if (!x.is_numeral()) leaves.push_back({id, term, x});
    return x;
  };
  const auto encoded = std::get<EncodedProgram>(encode_program(context, program, leaf, terms));
  Random random(terms, name);
  for (int draw = 0; draw < draws; ++draw) {
    for (Known& known : program.parameters) known.values = {drawn(random, known.range)};
    const Case test = drawn_inputs(random, program, terms);
    OneElement layout(test, terms);
    layout.is_inside = !random.one_in(16);
    const Snapshot expected = snapshot(program, layout, 0);
    z3::model model(context);
    for (const auto& [id, term, unknown] : leaves) {
      const Node& node = program[id];
      const Value value = node.operation == Operation::term ? test.input(node.source)->integer(term)
                                                            : expected.values[id];
      z3::func_decl constant = unknown.decl();
      z3::expr bits =
          resized(exact_number(context, value), unknown.get_sort().bv_size()).simplify();
      model.add_const_interp(constant, bits);
    }
    for (NodeId id = 0; id < program.size(); ++id) {
      if (program[id].scope == Scope::term) continue;
      const Value value = expected.values[id];
      ASSERT_TRUE(lies_within(model.eval(encoded.at(id)), {value, value}).simplify().is_true())
          << name << ", draw " << draw << ", node " << id << " is " << model.eval(encoded.at(id));
    }
  }
}

TEST(Encoder, AgreesWithTheEvaluatorOnEveryIntegerFormAndRefusesTheOthers) {
  const std::set<std::string> through_floats{"tfl.resize_bilinear ui8",
                                             "tfl.logistic ui8",
                                             "tfl.tanh ui8",
                                             "tfl.sqrt i8",
                                             "tfl.sqrt i16",
                                             "tfl.exp i8",
                                             "tfl.log i8",
                                             "tfl.elu i8"};
  int agreed = 0;
  for (const OpDescriptor* op : all_ops()) {
    if (!op->declared) continue;
    for (const Form& form : op->declared->forms) {
      const Case example = example_of(*op, form);
      const Program program = Computation(example).program();
      const std::string name = text(op->name, " ", op->declared->label_of(form), form.path.name);
      if (std::ranges::none_of(program.nodes, is_float_arithmetic)) {
        expect_agreement(program, name, 3, 60);
        ++agreed;
        continue;
      }
      EXPECT_TRUE(example.inputs[0]->type().is_float() || example.outputs[0].type.is_float() ||
                  through_floats.contains(name))
          << name;
      z3::context context;
      const auto zero = [&](NodeId, std::size_t) { return exact_number(context, 0); };
      const auto refusal = std::get<NotEncoded>(encode_program(context, program, zero, 1));
      EXPECT_TRUE(is_float_arithmetic(program[refusal.node])) << name;
    }
  }
  EXPECT_GE(agreed, 25);
}

// The operation on elements of three inputs of these types.
Program program_of(Node node, const std::array<ElementType, 3>& types) {
  static constexpr std::array<std::int32_t, 5> kTable{7, INT32_MIN, -1, INT32_MAX, 0};
  Program program;
  program.tables = {kTable};
  for (std::size_t i = 0; i < types.size(); ++i) {
    node.of[i] = program.append(
        {.operation = Operation::element, .type = types[i], .source = i, .scope = Scope::element});
  }
  program.result = program.append(node);
  return program;
}

void expect_agreement_in_many_types(const Node& node) {
  const ElementType i4 = ElementType::signless(4);
  const std::string name = text("operation ", static_cast<int>(node.operation), " to ",
                                node.type.name(), ", rounds ", static_cast<int>(node.rounds));
  for (const std::array<ElementType, 3>& types :
       {std::array{i4, i4, i4}, {kI8, i4, kUI8}, {kI64, kI8, kI32}, {kI1, kI64, kI8}}) {
    // The evaluator's 128 bits do not hold this.
    if (node.operation == Operation::shift_left && types[0] == kI64) continue;
    expect_agreement(program_of(node, types), name, 0, 100);
  }
}

TEST(Encoder, AgreesOnEachOperation) {
  for (auto i = static_cast<int>(Operation::step); i < static_cast<int>(Operation::fadd); ++i)
    expect_agreement_in_many_types({static_cast<Operation>(i)});
  for (const ElementType type : {kI1, kI8, kUI8, kI32, kI64})
    expect_agreement_in_many_types({.operation = Operation::wrap, .type = type});
}

TEST(Encoder, AgreesOnEachRounding) {
  for (int i = 0; i <= static_cast<int>(Rounds::toward_zero); ++i) {
    for (const Operation operation : {Operation::round_shift, Operation::round_divide})
      expect_agreement_in_many_types({.operation = operation, .rounds = static_cast<Rounds>(i)});
  }
}

TEST(Encoder, AgreesOnFoldsOfAnyLength) {
  Program program;
  const Word x(program, {.operation = Operation::term, .type = kI8, .scope = Scope::term});
  const Word count(program, {.operation = Operation::count, .scope = Scope::element});
  const Word inside(program, {.operation = Operation::inside, .scope = Scope::element});
  program.result = (sum(x) + sum(x - greatest(x)) + count + inside).id_in(program);
  for (const std::size_t terms : {0, 1, 2, 9}) expect_agreement(program, "folds", terms, 60);
}

}  // namespace
}  // namespace assay::smt
