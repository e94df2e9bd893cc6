#include "conformance/diagnose/diagnosis.h"

#include <gtest/gtest.h>

#include "conformance/judge/judge.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay {
namespace {

// 3 - 0.5 is a tie, and 3 - 1 is exact.
std::string pattern_of_answer(Bits tie, Bits exact) {
  const Golden golden = make_golden(parse_case(R"({"op":"arith.subf","inputs":[
      {"type":"f4E2M1FN","shape":[2],"values":[3,3]},
      {"type":"f4E2M1FN","shape":[2],"values":[0.5,1]}]})")
                                        .test,
                                    kDefaultProfile);
  Tensor got = *golden.test.inputs[0];
  got.set_bits(0, tie);
  got.set_bits(1, exact);
  Verdict verdict = judge(golden, Computed{{got}});
  name_pattern(verdict);
  return verdict.evidence->failure.pattern.substr(0, 2);
}

TEST(Diagnosis, AKnownFaultHidesNoOtherInTheSameCase) {
  EXPECT_EQ(pattern_of_answer(0x5, 0x4), "A2");
  EXPECT_EQ(pattern_of_answer(0x5, 0x3), "");
  EXPECT_EQ(pattern_of_answer(0x3, 0x4), "");
}

}  // namespace
}  // namespace assay
