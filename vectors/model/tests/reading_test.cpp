#include <gmock/gmock.h>

#include <cstdlib>

#include "reference/core/error.h"
#include "reference/frame/op.h"
#include "reference/model/operator_case.h"
#include "vectors/cases/generators.h"
#include "vectors/format/case_json.h"
#include "vectors/format/files.h"
#include "vectors/graphs/model_writer.h"
#include "vectors/model/layer_inputs.h"
#include "vectors/model/model_layers.h"

namespace assay {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// Small, so that a flipped extent is refused and not computed.
constexpr std::size_t kMostBytes = 1 << 16;

// Small ones with an answer.
std::vector<Golden> cases_of(const OpGenerators& generators, std::size_t count) {
  std::vector<Golden> cases;
  Random random(1, generators.op->name);
  while (frame::builtin_of(*generators.op) && cases.size() < count) {
    Case test = generators.arbitrary(random);
    if (test.input_lanes() <= 300 && fits_a_model(test) && test.op->has_answer(test))
      cases.push_back(make_golden(std::move(test), kDefaultProfile));
  }
  return cases;
}

// Empty if the file is read. Each layer then has a case with an answer, or says why not.
std::string error_of(const std::string& file) {
  try {
    for (const Layer& layer :
         read_model({.file = "m.tflite", .most_bytes = kMostBytes}, file).layers) {
      EXPECT_NE(layer.test.has_value(), !layer.summary.why_untested.empty());
      EXPECT_TRUE(!layer.test || layer.test->op->has_answer(*layer.test));
    }
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), StartsWith("m.tflite: "));
    return error.what();
  }
  return "";
}

void cut_and_flip(const std::string& file, int flips) {
  // A file may end in padding, and nothing can tell that it is gone.
  constexpr std::size_t kPadding = 16;
  ASSERT_EQ(error_of(file), "");
  for (std::size_t size = 0; size < file.size(); size += 1 + file.size() / 300) {
    const std::string error = error_of(file.substr(0, size));
    EXPECT_TRUE(!error.empty() || size + kPadding > file.size()) << size << " of " << file.size();
  }
  Random random(1, "flips");
  for (int i = 0; i < flips; ++i) {
    std::string damaged = file;
    for (std::int64_t times = random.between(1, 3); times > 0; --times) {
      char& byte = damaged[random.below(damaged.size())];
      byte = static_cast<char>(random.one_in(2) ? byte ^ 1 << random.below(8) : random.next());
    }
    error_of(damaged);
  }
}

void expect_same_lanes(const ExpectedOutputs& got, const ExpectedOutputs& right) {
  ASSERT_EQ(got.size(), right.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    EXPECT_EQ(got[i].tensor().describe_type(), right[i].tensor().describe_type());
    EXPECT_TRUE(std::ranges::equal(got[i].tensor().bytes(), right[i].tensor().bytes()));
  }
}

TEST(Models, GiveBackTheCaseThatWasWritten) {
  for (const OpGenerators& generators : all_generators()) {
    for (const Golden& golden : cases_of(generators, 20)) {
      SCOPED_TRACE(to_line(golden));
      for (const ModelFormat& format : kModelFormats) {
        const std::string file = write_model(golden, format);
        ModelGraph graph = read_graph(file);
        ASSERT_EQ(keep_the_ops_own_inputs(graph.operators.at(0)), std::nullopt);
        Case read = std::get<Case>(case_of(graph.operators.at(0), graph));
        ASSERT_EQ(read.op, golden.test.op);
        EXPECT_EQ(read.attributes, golden.test.attributes);
        for (std::size_t i = 0; i < golden.test.inputs.size(); ++i) {
          const std::optional<Tensor>& x = golden.test.inputs[i];
          if (is_model_input(x)) std::ranges::copy(x->bytes(), read.inputs.at(i)->bytes().begin());
        }
        const Expectation again = read.op->evaluate(read, kDefaultProfile, nullptr);
        expect_same_lanes(std::get<ExpectedOutputs>(again),
                          std::get<ExpectedOutputs>(golden.expected));
      }
    }
  }
}

TEST(Models, KeepAllButTheirVariableLanesWhenVaried) {
  for (const OpGenerators& generators : all_generators()) {
    for (const Golden& golden : cases_of(generators, 4)) {
      for (const Variation variation : {Variation::ties, Variation::bounds, Variation::extremes,
                                        Variation::random, Variation::nearby}) {
        Random random(1, "vary");
        std::optional<Case> varied = vary(random, variation, golden.test);
        if (!varied) continue;
        EXPECT_TRUE(varied->op->has_answer(*varied));
        for (std::size_t i = 0; i < varied->inputs.size(); ++i) {
          const std::optional<Tensor>& x = golden.test.inputs[i];
          if (is_model_input(x)) std::ranges::copy(x->bytes(), varied->inputs[i]->bytes().begin());
        }
        EXPECT_EQ(*varied, golden.test) << to_line(golden);
      }
    }
  }
}

TEST(Models, ThatAreCutOrDamagedAreRefusedOrRead) {
  for (const OpGenerators& generators : all_generators()) {
    for (const Golden& golden : cases_of(generators, 1)) {
      SCOPED_TRACE(to_line(golden));
      cut_and_flip(write_model(golden, kTflite), 500);
    }
  }
}

TEST(Models, ThatAreRealAndDamagedAreRefusedOrRead) {
  const char* folder = std::getenv("ASSAY_MODELS");
  if (!folder || *folder == '\0') GTEST_SKIP() << "ASSAY_MODELS is not set";
  cut_and_flip(read_file(text(folder, "/hello_world_int8.tflite")), 500);
}

TEST(Models, ThatAreForeignSayWhy) {
  EXPECT_THAT(error_of(""), HasSubstr("is empty"));
  EXPECT_THAT(error_of("TFL3"), HasSubstr("too short"));
  EXPECT_THAT(error_of("\x89PNG\r\n\x1a\n and so on"), HasSubstr("is no TFLite or Circle model"));
  EXPECT_THAT(error_of("\xff\xff\xff\x7fTFL3 and so on"), HasSubstr("the root table"));
}

TEST(SeededInputs, FollowTheFormulaOfTheManual) {
  Tensor x(kI8, {3});
  InputStream(1).fill(x);
  EXPECT_THAT((Integers{x.integer(0), x.integer(1), x.integer(2)}),
              testing::ElementsAre(-68, -34, 1));
}

}  // namespace
}  // namespace assay
