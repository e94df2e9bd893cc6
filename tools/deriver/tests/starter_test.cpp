// Made-up ops, whose starters use what no real op's does yet. Each is compiled, and must give what
// the reference gives.
#include "tools/deriver/starter.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "reference/frame/frame.h"
#include "reference/interpreter/described.h"
#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/patterns/elementwise.h"
#include "reference/patterns/gather.h"
#include "reference/registry/descriptors.h"
#include "tools/deriver/c_expression.h"
#include "tools/deriver/kit_files.h"
#include "tools/deriver/members.h"
#include "tools/deriver/words.h"

namespace assay::derive {
namespace {

using namespace frame;
namespace fs = std::filesystem;

constexpr Input kX{0, "x"};
constexpr Output kY{0, "y"};

Op made_up(LaneRule rule, const Slot& result = i32) {
  return {.name = "made.up",
          .inputs = {kX},
          .outputs = {kY},
          .rules = {{"C1", kOperands}},
          .pattern = elementwise(),
          .forms = {{{q8, result}, rule}},
          .parameters = {kInputOffset, {"input_scale", "The scale of x"}}};
}

// Every i8 once.
Case all_values(const OpDescriptor& op) {
  Case test = blank_case(op, op.declared->forms[0], {{4, 8, 8}});
  test.inputs[0]->quantization = Quantization::per_tensor(0.25F, 3);
  for (int lane = 0; lane < 256; ++lane) test.inputs[0]->set_integer(lane, lane - 128);
  return test;
}

std::string in_braces(const Integers& values) {
  Words words;
  for (const std::int64_t value : values) words.push_back(text(value));
  return text("{", joined(words, ", "), "}");
}

// It stands in for the kit's decoder.
std::string decoder_for(const ParameterStruct& own, const Case& test) {
  const Prepared prepared = *prepare(test, kDefaultProfile);
  Words members;
  for (const Member& member : own.members) {
    const Integers& values = prepared[member.tag - 1].values;
    const std::string bits = text("((union { uint32_t u; float f; }){", values[0], "}).f");
    const bool is_list = member.parameter->held == Held::list;
    if (is_list) members.push_back(text(".", member.name, "_count = ", values.size()));
    const std::string number = member.type == "float" ? bits : text(values[0]);
    members.push_back(text(".", member.name, " = ", is_list ? in_braces(values) : number));
  }
  return text(own.name, " ", own.decoder, "(assay_call* call) { (void)call; return (", own.name,
              "){", joined(members, ", "), "}; }\n");
}

std::string main_for(const Case& test) {
  const Computation computation(test);
  const Tensor y = computation.result(computation.program());
  const std::string type = c_type_of(y.type());
  return text("#include <string.h>\nstatic int8_t x[] = ", in_braces(test[kX].integers()),
              ";\nstatic const int32_t shape[] = ", in_braces(test[kX].shape()), ";\nstatic const ",
              type, " right[] = ", in_braces(y.integers()), ";\nstatic ", type, " y[", y.size(),
              "];\nint main(void) {\n  const assay_tensor in = {.shape = shape, .data = x};\n",
              "  const assay_tensor out = {.count = ", y.size(), ", .data = y};\n",
              "  assay_call call = {.inputs = &in, .outputs = &out};\n",
              "  return my_backend.ops->run(&call) || memcmp(y, right, sizeof y);\n}\n");
}

bool starter_passes(Op op, std::string_view right = "", std::string_view wrong = "") {
  const Described described(std::move(op));
  const OpDescriptor& descriptor = described.descriptor();
  const ParameterStruct own(descriptor);
  const Case test = all_values(descriptor);
  std::string starter = starter_kernel(descriptor, descriptor.declared->forms[0]);
  starter.replace(starter.find(right), right.size(), wrong);

  std::string folder = testing::TempDir() + "assay-starter-XXXXXX";
  if (!mkdtemp(folder.data())) throw Error("no temporary folder");
  fs::create_directory(folder + "/assay");
  std::ofstream(folder + "/assay/made_up.h") << kit_header(own);
  std::ofstream(folder + "/all.c") << "#include <assay/made_up.h>\n"
                                   << starter << decoder_for(own, test) << main_for(test);
  const std::string command =
      text("cc -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror -ffp-contract=off ",
           "-fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error ",
           "-Iconformance/kit/include -I'", folder, "' '", folder, "/all.c' -o '", folder,
           "/all' && '", folder, "/all'");
  const bool passes = std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor)
  fs::remove_all(folder);
  if (!passes && right.empty()) ADD_FAILURE() << starter;
  return passes;
}

Word centred(Lane& l) { return step("centred", l[kX] + l.offset("input_offset", kX)); }

Word real_value(Lane& l) {
  const Word scale = l.scale_parameter("input_scale", l.test[kX].quantization);
  return step("real", fmul(to_float(centred(l), kF32), scale));
}

template <Rounds rounds>
Word shifted_by_itself(Lane& l) {
  return round_shift(centred(l) * 6, l[kX] & 3, rounds);
}

template <Rounds rounds>
Word divided_by_itself(Lane& l) {
  return round_divide(centred(l) * 3, (l[kX] & 7) + 1, rounds);
}

template <Rounds rounds>
Word rounded_real(Lane& l) {
  return saturate(to_integer(real_value(l), rounds), kI32);
}

TEST(Starter, RoundsAsTheReferenceDoes) {
  using enum Rounds;
  for (const LaneRule rule :
       {shifted_by_itself<ties_up>, shifted_by_itself<ties_away>, shifted_by_itself<down>,
        divided_by_itself<ties_away>, divided_by_itself<toward_zero>, rounded_real<ties_away>,
        rounded_real<ties_to_even>, rounded_real<toward_zero>})
    EXPECT_TRUE(starter_passes(made_up(rule)));
}

TEST(Starter, ComputesALogisticFunctionInFixedPoint) {
  EXPECT_TRUE(starter_passes(made_up([](Lane& l) {
    const Word x = centred(l);
    const Word e = step("E", fixed_exponential(min(x, -x) * (1 << 22)));
    const Word above = step("V", fixed_reciprocal(e));
    return saturate(select(x < 0, INT32_MAX - above, above), kI32);
  })));
}

TEST(Starter, HasAnExponentialAndTheBitsOfAFloat) {
  EXPECT_TRUE(starter_passes(made_up([](Lane& l) {
    const Word x = real_value(l);
    const Word e = step("exponential", fexp(fsub(fsub(x, x), fmul(x, x))));
    return select(is_nan(e) || is_infinite(e) || is_zero(e), -1, e & INT32_MAX);
  })));
}

TEST(Starter, WidensWrapsAndLooksUp) {
  EXPECT_TRUE(starter_passes(made_up([](Lane& l) {
    static constexpr std::array<std::int32_t, 3> kTable{INT32_MIN, 7, INT32_MAX};
    const Word x = centred(l);
    const Word wide = step("long", lookup(kTable, x) * x - (x << (l[kX] & 31)));
    return wrap(wide >> 3, kI16) + bit_length(max(wide, 0));
  })));
}

// A border around each axis, the last of which is read backward.
Op bordered() {
  Op op = made_up(
      [](Lane& l) {
        return select(l.has_element_of(kX), l[kX], l.offset("output_offset", kY) + 5);
      },
      q8);
  op.pattern = gather({[](const Case& c, std::size_t) {
                         Movement own;
                         for (const std::int64_t extent : c[kX].shape()) {
                           own.shape.push_back(extent + 3);
                           own.walks.push_back({-1, 1, extent + 3});
                         }
                         own.walks.back() = {own.shape.back() - 2, -1, own.shape.back()};
                         return own;
                       },
                       [](const Case&) { return std::string(); }, [](Random&, Case&) {}});
  op.parameters = concatenate(walk_parameters(), {kOutputOffset});
  return op;
}

TEST(Starter, FollowsTheWalksOfAGather) {
  EXPECT_TRUE(starter_passes(bordered()));
  Op with_zeros = bordered();
  with_zeros.forms[0].rule = moved;
  EXPECT_TRUE(starter_passes(with_zeros));
  EXPECT_FALSE(starter_passes(bordered(), "position < 0", "position <= 0"));
}

TEST(Starter, ACaseWithMoreAxesThanTheListsHoldIsNotPrepared) {
  const Described described(bordered());
  const OpDescriptor& op = described.descriptor();
  EXPECT_TRUE(prepare(blank_case(op, op.declared->forms[0], {Shape(6, 1)}), kDefaultProfile));
  EXPECT_FALSE(prepare(blank_case(op, op.declared->forms[0], {Shape(7, 1)}), kDefaultProfile));
}

TEST(Starter, OfANewWindowOpFindsTheShapesInItsParameters) {
  for (OpDescriptor op : {tfl::conv_2d::descriptor(), tfl::max_pool_2d::descriptor()}) {
    op.name = "tfl.new_op";
    const ParameterStruct parameters(op);
    const std::string kernel = starter_kernel(op, op.declared->forms[0]);
    EXPECT_NE(kernel.find("p->input_dims"), std::string::npos);
    for (const std::string name : {"input_dims", "filter_dims", "output_dims", "bias"}) {
      if (kernel.find("p->" + name) == std::string::npos) continue;
      EXPECT_EQ(std::ranges::count(parameters.members, name, &Member::name), 1) << name;
    }
  }
}

TEST(Starter, SaysWhatItCannotDerive) {
  const auto derive = [](LaneRule rule) { return [=] { starter_passes(made_up(rule)); }; };
  EXPECT_THAT(derive([](Lane& l) { return l[kX] << 80; }),
              testing::ThrowsMessage<Underivable>(testing::HasSubstr("more than 64 bits")));
  EXPECT_THAT(derive([](Lane& l) { return l[kX] + l.offset("unlisted", kX); }),
              testing::ThrowsMessage<Error>(testing::HasSubstr("not among its parameters")));
}

}  // namespace
}  // namespace assay::derive
