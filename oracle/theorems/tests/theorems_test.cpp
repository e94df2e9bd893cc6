#include "oracle/theorems/theorems.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "reference/frame/op.h"
#include "reference/registry/registry.h"

namespace assay {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

// The eleven identities, T1 to T6, and one for each quantized form.
std::size_t number_of_theorems() {
  std::size_t count = 17;
  for (const OpDescriptor* op : all_ops()) {
    if (!op->declared) continue;
    std::set<std::pair<std::string, std::string_view>> names;
    for (const frame::Form& form : op->declared->forms) {
      if (std::ranges::any_of(form.slots, &frame::Slot::is_quantized))
        names.emplace(op->declared->label_of(form), form.path.name);
    }
    count += names.size();
  }
  // The i8 EXP, LOG and ELU, the ui8 LOGISTIC and TANH, and a lookup of floats have none.
  return count - 6;
}

const std::vector<TheoremResult>& true_theorems() {
  static const std::vector<TheoremResult> results = prove_theorems();
  return results;
}

void expect_every_verdict(const std::vector<TheoremResult>& results, Proof verdict) {
  EXPECT_EQ(results.size(), number_of_theorems());
  for (const TheoremResult& result : results)
    EXPECT_EQ(name_of(result.verdict), name_of(verdict)) << result.id;
}

TEST(Theorems, AreProved) { expect_every_verdict(true_theorems(), Proof::proved); }

TEST(Theorems, AreRefutedOnceFalsified) {
  expect_every_verdict(prove_theorems(true), Proof::refuted);
}

// A derived statement weakens itself to what can be proved, so this holds it to what the manual
// says.
TEST(Theorems, HaveTheirOwnIdsAndStateWhatTheyAssume) {
  std::map<std::string, std::string> statements;
  for (const TheoremResult& result : true_theorems()) {
    EXPECT_TRUE(statements.emplace(result.id, result.statement).second) << result.id;
  }
  for (const char* id : {"tfl.add.i16", "tfl.mul.i16", "tfl.conv_2d.i8", "tfl.fully_connected.i8",
                         "tfl.quantize.i8"})
    EXPECT_THAT(statements[id], EndsWith("integers fit int32")) << id;
  EXPECT_THAT(statements["T3"], HasSubstr("SUB's general path"));
  EXPECT_THAT(statements["T4"], HasSubstr("SUB's power-of-two path"));
  EXPECT_THAT(statements.at("tfl.add.i16"), Not(HasSubstr("no overflow")));
  EXPECT_THAT(statements["tfl.mul.i16"], HasSubstr("no overflow"));
  EXPECT_THAT(statements["tfl.conv_2d.i8"], HasSubstr("at most 65793 terms"));
  EXPECT_THAT(statements["tfl.depthwise_conv_2d.i8"], HasSubstr("at most 65793 terms"));
  EXPECT_THAT(statements["tfl.fully_connected.i8"], HasSubstr("at most 33025 terms"));
  EXPECT_THAT(statements["tfl.average_pool_2d.i8"], HasSubstr("at most 16777216 terms"));
  EXPECT_THAT(statements["tfl.softmax.i8"], HasSubstr("at most 4095 terms"));
}

// The wider types take seconds for each rounding; tools/test --full proves those.
TEST(Theorems, SubtractionIsProvedInEveryRoundingButNotWithoutItsStickyBit) {
  const FloatFormat format{"f8E4M3", 4, 3, 7};
  for (const std::string_view name : kRoundingNames) {
    EXPECT_EQ(prove_subtraction(format, rounding_named(name), false).verdict, Proof::proved)
        << name;
    EXPECT_EQ(prove_subtraction(format, rounding_named(name), true).verdict, Proof::refuted)
        << name;
  }
}

}  // namespace
}  // namespace assay
