// Runs each probe of probes.c once on unknowns, and holds the terms against QEMU at many points.
#include <gtest/gtest.h>

#include <numeric>

#include "conformance/launch/installation.h"
#include "conformance/launch/process.h"
#include "conformance/proof/kernel_ir.h"
#include "conformance/proof/symbolic_call.h"
#include "conformance/runner/variant_runner.h"
#include "oracle/exact/samples.h"
#include "reference/registry/registry.h"

namespace assay {
namespace {

constexpr std::size_t kWordsOfAProbe = 16;
constexpr int kPoints = 48;

class Instructions : public testing::Test {
 protected:
  static KernelBuild build() {
    use_installation(ASSAY_BUILD_TREE);
    return KernelBuild(
        for_a_proof({{"conformance/tests/instructions/probes.c"}, "cortex-m55", {"-w -O1"}}));
  }

  // With the answers that the models give. None if there is no such probe.
  std::vector<Golden> cases_of(std::size_t probe) {
    Case test(find_op(all_ops(), "tfl.add"));
    test.id = text("probe ", probe);
    test.inputs.assign(2, Tensor(kI32, {static_cast<std::int64_t>(kWordsOfAProbe + probe)}));
    const ShapeToProve shape{std::make_shared<Golden>(make_golden(test, kDefaultProfile)), {0}, 0};
    exact::Graph graph;
    const layer::Unknowns unknowns(graph, shape.golden->test, kDefaultProfile, {});
    machine::State state(graph, program.module.pointer_bits, {}, {});
    const SymbolicCall call(state, unknowns, shape, runner.first().greeting(), std::nullopt);
    machine::Machine machine(program, state, {10'000'000, call.hooks()});
    std::vector<exact::Term> results;
    try {
      if (!machine.run(call.arguments()).as_signed().is(0)) return {};
      for (std::size_t i = 0; i < kWordsOfAProbe; ++i)
        results.push_back(call.element(0, i).as_signed());
    } catch (const machine::Unmodelled& unmodelled) {
      throw Error(text(test.id, ": ", program.describe(state.site), ": it ", unmodelled.what));
    }
    std::vector<Golden> cases(kPoints, *shape.golden);
    for (Golden& golden : cases) {
      exact::Point point(graph.size());
      Tensor& x = *golden.test.inputs[0];
      const int width = random.pick({8, 16, 32});
      for (std::size_t i = 0; i < kWordsOfAProbe; ++i) {
        for (int low = 0; low < 32; low += width) {
          const auto lane = static_cast<Bits>(exact::draw_from(random, exact::signed_range(width)));
          x.set_bits(i, x.bits(i) << width | (lane & ElementType::signless(width).mask()));
        }
        point[unknowns.inputs[0][i].id()] = x.integer(i);
      }
      evaluate(graph, graph.cone(results), point);
      Tensor y(kI32, x.shape());
      for (std::size_t i = 0; i < kWordsOfAProbe; ++i) y.set_bits(i, value_at(point, results[i]));
      golden.expected = expect(ExpectedTensor(y));
    }
    return cases;
  }

  KernelBuild kernel = build();
  machine::Program program{read_kernel(kernel)};
  BackendSetup setup{
      {{std::bind_front(start_process, kernel.backend().launches[0].arguments, false)}},
      Seconds(60),
      all_ops(),
      kDefaultProfile};
  TimeoutBudget budget{1, {}};
  VariantRunner runner{setup, budget};
  Random random{0, "probes"};
};

TEST_F(Instructions, EachModelGivesWhatQemuDoes) {
  runner.set_focus({.large = 0, .one_run_is_enough = true});
  std::size_t probe = 0;
  for (std::vector<Golden> cases; !(cases = cases_of(probe)).empty(); ++probe) {
    for (const Verdict& verdict : runner.examine(cases)) {
      if (verdict.outcome == Outcome::passed) continue;
      ADD_FAILURE() << verdict.id << ": "
                    << (verdict.evidence ? verdict.evidence->failure.detail : "not run");
      break;
    }
  }
  EXPECT_GT(probe, 300U);

  std::vector<Golden> swapped = cases_of(0);
  swapped[0].expected = swapped[1].expected;
  EXPECT_EQ(runner.examine(swapped)[0].outcome, Outcome::failed);
}

TEST_F(Instructions, EachModelOfAnArmInstructionHasAProbe) {
  std::string assembly;
  for (const llvm_ir::Global& function : program.module.globals) {
    for (const llvm_ir::Block& block : function.blocks) {
      for (const llvm_ir::Instruction& one : block)
        assembly += one.text.empty() ? "" : " " + one.text;
    }
  }
  for (const machine::Models* models : {&machine::dsp_models(), &machine::helium_models()}) {
    for (const auto& [name, model] : *models) {
      EXPECT_TRUE(std::ranges::count(program.models, &model) > 0 ||
                  assembly.find(text(" ", name, " ")) != std::string::npos)
          << name;
    }
  }
}

}  // namespace
}  // namespace assay
