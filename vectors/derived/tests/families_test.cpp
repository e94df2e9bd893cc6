// What the families of the int8 ops promise, beyond catching the catalogue's faults.
#include <gtest/gtest.h>
#include <set>

#include "reference/interpreter/interpreter.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/descriptors.h"
#include "reference/registry/registry.h"
#include "vectors/cases/int8/sum_recipe.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/derived/elementwise/witness_pool.h"
#include "vectors/suite/suite.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay::int8 {
namespace {

std::vector<Golden> cases_of(std::string_view op, std::string_view family) {
  SuiteCases cases(find_suite("standard"), {.globs = {text("tfl.", op, "/i8/", family, "/*")}}, 0,
                   kDefaultProfile);
  std::vector<Golden> all;
  while (const std::optional<PendingCase> pending = cases.next()) all.push_back(pending->build());
  return all;
}

TEST(Int8Families, FewOrdinaryLanesAreClamped) {
  for (const char* op : {"add", "mul", "conv_2d", "depthwise_conv_2d", "fully_connected",
                         "average_pool_2d", "max_pool_2d", "softmax", "quantize"}) {
    std::size_t lanes = 0;
    std::size_t clamped = 0;
    for (const Golden& golden : cases_of(op, "random")) {
      const Tensor& y = std::get<ExpectedOutputs>(golden.expected)[0].tensor();
      const bool has_activation =
          std::ranges::count(golden.test.op->attributes, "activation", &AttributeSpec::name) > 0;
      const auto [low, high] =
          has_activation ? OutputStage(golden.test).range : IntegerRange{-128, 127};
      lanes += y.size();
      clamped += std::ranges::count(lanes_of(y), low) + std::ranges::count(lanes_of(y), high);
    }
    EXPECT_LT(4 * clamped, lanes) << op;
  }
}

TEST(Int8Families, RatiosTellAllThreeDerivationsApart) {
  for (const char* op : {"mul", "conv_2d", "depthwise_conv_2d", "fully_connected"}) {
    std::array<int, 3> parted{};
    for (const Golden& golden :
         cases_of(op, op == std::string_view("mul") ? "ratio-precision" : "ratios")) {
      std::vector<Expectation> results;
      for (const char* rule : {"f64-ratios", "f32-product", "f32-ratios"})
        results.push_back(golden.test.op->evaluate(golden.test, find_profile(rule), nullptr));
      for (std::size_t i = 0; i < 3; ++i) parted[i] += results[i] != results[(i + 1) % 3] ? 1 : 0;
    }
    EXPECT_GE(std::ranges::min(parted), 4) << op;
  }
}

TEST(Int8Families, AimingBringsALayerToItsTiesAndLeavesItsWeights) {
  const auto lanes_at_an_edge = [](const Case& test) {
    const Rescalings all = rescalings_of(test);
    int count = 0;
    for (std::size_t lane = 0; lane < all.sums.size(); ++lane) {
      const Requantizer& own = all.requantizer(lane);
      count += own.steps(all.sums[lane] - 1).result != own.steps(all.sums[lane] + 1).result ? 1 : 0;
    }
    return count;
  };
  int before = 0;
  int after = 0;
  Random random(1, "aim");
  for (const Golden& golden : cases_of("conv_2d", "channel-counts")) {
    if (golden.test.inputs[0]->shape()[3] < 16) continue;
    Case test = golden.test;
    generators_of(*test.op).aim(random, Aim::ties, test);
    EXPECT_EQ(test.inputs[1], golden.test.inputs[1]);
    before += lanes_at_an_edge(golden.test);
    after += lanes_at_an_edge(test);
  }
  EXPECT_GT(after, 20 * std::max(before, 5));
}

TEST(Solver, FindsAWitnessForEveryDelicateMutant) {
  for (const OpDescriptor* op : all_ops()) {
    if (!op->is_elementwise || !builtin_of(*op)) continue;
    for (const Form& form : op->declared->forms) {
      if (!form.opt_in_label.empty()) continue;
      const ElementType type = *form.slots[0].type;
      for (const elementwise::Delicacy& delicacy : elementwise::delicacies(*op, type)) {
        for (const elementwise::Rival& rival : delicacy.rivals) {
          Draw draw{Random(1, delicacy.family), type, 0, op};
          const elementwise::Witness witness =
              elementwise::find_witness(draw, delicacy, &rival - delicacy.rivals.data());
          const Case test =
              elementwise::Recipe{.op = op, .type = type, .scales = witness.scales}.make_from(
                  [&](std::size_t) { return witness.operands; });
          const Computation right(test);
          EXPECT_NE(right.result(*rival(test, right.program())), right.result(right.program()))
              << op->name << ' ' << type.name() << ' ' << delicacy.family << ' '
              << &rival - delicacy.rivals.data();
        }
      }
    }
  }
}

bool is_exhaustive(const Case& test) {
  const Tensor& a = *test.inputs[0];
  const Tensor& b = *test.inputs.back();
  std::size_t all = std::size_t{1} << a.type().width() * test.inputs.size();
  if (a.size() < all || b.size() != a.size()) return false;
  std::set<std::pair<Bits, Bits>> seen;
  for (std::size_t lane = 0; lane < a.size(); ++lane) seen.emplace(a.bits(lane), b.bits(lane));
  // A rule may exclude the negative half of x, up to any zero point, or a divisor of 0.
  if (test.op->name.ends_with("sqrt")) all = a.type().max() - input_of(test).zero_point + 1;
  return seen.size() >= (test.inputs.size() == 2 ? all - 256 : all);
}

TEST(Families, TryEveryInputOfASmallTypeUnderSeveralScales) {
  for (const OpDescriptor* op : all_ops()) {
    if (!op->is_elementwise || !builtin_of(*op)) continue;
    for (const Form& form : op->declared->forms) {
      const Slot& slot = form.slots[0];
      const std::size_t bits = slot.type->width() * op->declared->inputs.size();
      if (bits > 16 || slot.type == kI1 || form.path.is_taken) continue;
      const std::string id = text(op->name, "/", op->declared->label_of(form));
      SuiteCases cases(find_suite("standard"),
                       {.globs = {id + "/every-value/*", id + "/all-*", id + "/whole-type/*"}}, 0,
                       kDefaultProfile);
      std::int64_t wanted = slot.is_quantized() ? 3 : 1;
      for (std::optional<PendingCase> one; wanted > 0 && (one = cases.next());)
        wanted -= one_if(is_exhaustive(one->build().test));
      EXPECT_EQ(wanted, 0) << id;
    }
  }
}

// The theorems about widths assume it.
TEST(Families, KeepEachParameterWithinItsDeclaredRange) {
  SuiteCases cases(find_suite("smoke"), {}, 0, kDefaultProfile);
  while (const std::optional<PendingCase> pending = cases.next()) {
    const Golden golden = pending->build();
    if (!golden.test.op->declared || !golden.test.op->has_answer(golden.test)) continue;
    const Computation own(golden.test);
    for (const Known& known : own.program().parameters) {
      const auto [low, high] = std::ranges::minmax(known.values);
      EXPECT_TRUE(known.range.contains({low, high})) << golden.test.id << ' ' << known.name;
    }
  }
}

}  // namespace
}  // namespace assay::int8
