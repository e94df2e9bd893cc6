// Holds the reference against answers recorded from real implementations.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "reference/profiles/profiles.h"
#include "vectors/format/answer.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay {
namespace {

struct Recording {
  // An observation's key joins the names of all who gave it with "+".
  const nlohmann::json* of(const std::string& implementation) const {
    for (const auto& [names, observation] : observed.items()) {
      if (("+" + names + "+").find("+" + implementation + "+") != std::string::npos)
        return &observation;
    }
    return nullptr;
  }

  bool agrees(const nlohmann::json& observation) const {
    if (!observation.contains("outputs")) return std::holds_alternative<Reject>(golden.expected);
    const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
    JsonReader reader(std::make_unique<std::istringstream>(observation.dump()), "observed");
    const Tensor got = std::get<Computed>(read_answer(*reader.next())).outputs.at(0);
    if (!expected) return false;
    const Tensor& right = expected->at(0).tensor();
    if (got.type() != right.type() || got.shape() != right.shape() ||
        got.quantization != right.quantization)
      return false;
    for (std::size_t lane = 0; lane < got.size(); ++lane) {
      if (!expected->at(0).allows(lane, got.bits(lane))) return false;
    }
    return true;
  }

  Golden golden;
  nlohmann::json observed;
};

std::vector<Recording> recordings(const std::string& subject, const std::string& name = "open",
                                  const Profile& profile = kDefaultProfile) {
  std::vector<Recording> all;
  std::ifstream file("vectors/recorded/" + subject + "/" + name + ".jsonl");
  for (std::string line; std::getline(file, line);) {
    all.push_back(
        {make_golden(parse_case(line).test, profile), nlohmann::json::parse(line).at("observed")});
  }
  return all;
}

// A SUB whose scales TFLite refuses, or shifts wrongly by.
bool defeats_tflite(const Golden& sub) {
  const auto* outputs = std::get_if<ExpectedOutputs>(&sub.expected);
  return outputs && outputs->at(0).tensor().size() > 0 && sub.level == Level::disputed;
}

TEST(Recordings, SubTakesTheGeneralPathAsTflmDoesWhereTheShiftsDoNotSuitTflite) {
  int checked = 0;
  for (const Recording& recording : recordings("sub")) {
    const auto* observed = recording.of("tflm-90b983c");
    if (!defeats_tflite(recording.golden) || !observed || !observed->contains("outputs")) continue;
    ++checked;
    EXPECT_TRUE(recording.agrees(*observed)) << recording.golden;
  }
  EXPECT_EQ(checked, 6);
}

TEST(Recordings, SubAgreesWithTfliteReferenceKernels) {
  const std::vector<Recording> all = recordings("sub");
  ASSERT_EQ(all.size(), 600U);
  for (const Recording& recording : all) {
    if (defeats_tflite(recording.golden)) {
      EXPECT_FALSE(recording.agrees(*recording.of("tflite-2.19.1/reference"))) << recording.golden;
    } else if (recording.golden.test.id.starts_with("sub/undefined/")) {
      EXPECT_TRUE(std::holds_alternative<Unspecified>(recording.golden.expected))
          << recording.golden;
    } else {
      EXPECT_TRUE(recording.agrees(*recording.of("tflite-2.19.1/reference"))) << recording.golden;
    }
  }
}

struct Scheme {
  const char* profile;
  const char* implementation;
  int unchecked;  // results that it gave for cases that break a rule, or that defeat it
};

constexpr std::array kSchemes{Scheme{"tflite", "tflite-2.19.1/reference", 10},
                              Scheme{"tflite-optimized", "tflite-2.19.1/optimized", 10},
                              Scheme{"xnnpack", "tflite-2.19.1/xnnpack", 9},
                              Scheme{"tflm", "tflm-90b983c", 6},
                              Scheme{"tflm-single-rounding", "tflm-90b983c/single-rounding", 6}};

bool is_beyond_tflm(const Case& test) {
  const Tensor& a = *test.inputs[0];
  return a.type() == kI64 || a.type() == kUI8 || (a.type() == kI32 && a.quantization) ||
         std::max(a.rank(), test.inputs[1]->rank()) > 6;
}

TEST(Recordings, EachProfileGivesEveryResultOfItsImplementation) {
  for (const Scheme& scheme : kSchemes) {
    int unchecked = 0;
    for (const Recording& recording : recordings("sub", "open", find_profile(scheme.profile))) {
      const auto* observed = recording.of(scheme.implementation);
      if (!observed) continue;
      const bool is_tflm = std::string_view(scheme.profile).starts_with("tflm");
      if (!std::holds_alternative<ExpectedOutputs>(recording.golden.expected) ||
          (defeats_tflite(recording.golden) && !(is_tflm && observed->contains("outputs")))) {
        unchecked += observed->contains("outputs") ? 1 : 0;
      } else if (!observed->contains("outputs")) {
        EXPECT_TRUE(is_tflm && is_beyond_tflm(recording.golden.test))
            << scheme.profile << ": " << recording.golden;
      } else {
        EXPECT_TRUE(recording.agrees(*observed)) << scheme.profile << ": " << recording.golden;
      }
    }
    EXPECT_EQ(unchecked, scheme.unchecked) << scheme.profile;
  }
}

TEST(Recordings, NoProfileGivesTheResultsOfAnotherImplementation) {
  for (const Scheme& scheme : kSchemes) {
    const std::vector<Recording> all = recordings("sub", "open", find_profile(scheme.profile));
    for (const Scheme& other : kSchemes) {
      const auto contradicts = [&](const Recording& recording) {
        const auto* observed = recording.of(other.implementation);
        return std::holds_alternative<ExpectedOutputs>(recording.golden.expected) &&
               !defeats_tflite(recording.golden) && observed && observed->contains("outputs") &&
               !recording.agrees(*observed);
      };
      EXPECT_EQ(std::ranges::count_if(all, contradicts) > 10, &other != &scheme)
          << scheme.profile << " against " << other.implementation;
    }
  }
}

bool sets_an_answer(const Recording& int8) {
  const std::string& id = int8.golden.test.id;
  return id.find("/i8/") != std::string::npos || id.find("/edge/") != std::string::npos;
}

TEST(Recordings, Int8OpsAgreeWithTfliteReferenceKernelsOrElseTflm) {
  const std::vector<Recording> all = recordings("int8-ops");
  ASSERT_EQ(all.size(), 450U);
  for (const Recording& recording : all) {
    if (sets_an_answer(recording)) {
      const auto* observed = recording.of("tflite-2.19.1/reference");
      EXPECT_TRUE(recording.agrees(observed->contains("outputs") ? *observed
                                                                 : *recording.of("tflm-90b983c")))
          << recording.golden;
    } else if (recording.golden.level == Level::core || recording.golden.level == Level::extended) {
      // The reference kernel aborts on the long row of a softmax.
      EXPECT_TRUE(recording.agrees(*recording.of("tflite-2.19.1/reference")) ||
                  recording.golden.test.op->name == "tfl.softmax")
          << recording.golden;
    }
  }
}

// Those of the runtime's results that the profile does not give, by op.
std::map<std::string, int> int8_departures(const char* profile, const char* implementation) {
  std::map<std::string, int> counts;
  for (const Recording& recording : recordings("int8-ops", "open", find_profile(profile))) {
    const auto* observed = recording.of(implementation);
    if (!sets_an_answer(recording) || !observed || !observed->contains("outputs") ||
        recording.agrees(*observed))
      continue;
    const Case& test = recording.golden.test;
    const auto& predicates = generators_of(*test.op).predicates;
    const auto padding = std::ranges::find(predicates, "negative-padding", &Predicate::name);
    ++counts[padding != predicates.end() && padding->holds(test) ? "negative-padding"
                                                                 : std::string(test.op->name)];
  }
  return counts;
}

TEST(Recordings, EachProfileGivesTheInt8ResultsOfItsImplementationButForItsFaults) {
  using Counts = std::map<std::string, int>;
  EXPECT_EQ(int8_departures("tflm", "tflm-90b983c"), Counts{});
  EXPECT_EQ(int8_departures("tflite-optimized", "tflite-2.19.1/optimized"),
            (Counts{{"tfl.mul", 1}}));
  EXPECT_EQ(int8_departures("xnnpack", "tflite-2.19.1/xnnpack"),
            (Counts{{"negative-padding", 9}, {"tfl.reshape", 1}}));
  EXPECT_TRUE(int8_departures("tflite", "tflm-90b983c").contains("tfl.mul"));
  EXPECT_GE(int8_departures("tflite", "tflite-2.19.1/optimized").size(), 7U);
  EXPECT_GE(int8_departures("tflite-optimized", "tflite-2.19.1/xnnpack").size(), 7U);
}

TEST(Recordings, SliceAgreesWithTensorFlowAndUnderOffsetWithTflite) {
  const std::vector<Recording> all = recordings("strided-slice");
  ASSERT_EQ(all.size(), 909U);
  int unspecified = 0;
  for (const Recording& recording : all) {
    if (const auto* tensorflow = recording.of("tensorflow-2.19.1")) {
      EXPECT_TRUE(recording.agrees(*tensorflow)) << recording.golden;
    } else if (std::holds_alternative<Unspecified>(recording.golden.expected)) {
      ++unspecified;
    } else {
      EXPECT_TRUE(recording.agrees(*recording.of("tflite-2.19.1/reference"))) << recording.golden;
    }
  }
  EXPECT_EQ(unspecified, 19);
}

TEST(Recordings, NoRuntimeGetsACoreSliceWrong) {
  int core = 0;
  for (const Recording& recording : recordings("strided-slice")) {
    if (recording.golden.level != Level::core) continue;
    ++core;
    for (const auto& [names, observation] : recording.observed.items()) {
      const bool lacks_type = observation.value("error", "").find("type") != std::string::npos;
      EXPECT_TRUE(lacks_type || recording.agrees(observation))
          << names << ": " << observation << recording.golden;
    }
  }
  EXPECT_GT(core, 200);
}

TEST(Recordings, SliceRulesAreTheOnesTensorFlowNames) {
  const std::map<std::string, std::string> rules{{"begin/end/strides lengths", "C1"},
                                                 {"multiple ellipses", "C2"},
                                                 {"too many indices", "C3"},
                                                 {"zero stride", "C4"},
                                                 {"shrink with negative stride", "C5"},
                                                 {"shrink index out of range", "C6"}};
  for (const Recording& recording : recordings("strided-slice")) {
    const auto* tensorflow = recording.of("tensorflow-2.19.1");
    if (!tensorflow || !tensorflow->contains("error")) continue;
    EXPECT_EQ(rule_of(recording.golden.expected),
              "tfl.strided_slice." + rules.at(tensorflow->at("error")))
        << recording.golden;
  }
}

TEST(Recordings, SubfAgreesWithEveryImplementationEvenOnNanPayloads) {
  for (const char* profile : {"tflite", "strict-nan"}) {
    const std::vector<Recording> all = recordings("float", "open-subf", find_profile(profile));
    ASSERT_EQ(all.size(), 145U);
    for (const Recording& recording : all) {
      for (const auto& [names, observation] : recording.observed.items())
        EXPECT_TRUE(recording.agrees(observation)) << names << ": " << recording.golden;
    }
  }
}

TEST(Recordings, ExtractelementAgreesWithEveryImplementationThatDoesNotCrash) {
  const std::vector<Recording> all = recordings("float", "open-extract");
  ASSERT_EQ(all.size(), 80U);
  for (const Recording& recording : all) {
    const auto* outputs = std::get_if<ExpectedOutputs>(&recording.golden.expected);
    const bool is_open = std::holds_alternative<Unspecified>(recording.golden.expected);
    EXPECT_EQ(is_open || (outputs && outputs->at(0).freedom_of(0)),
              recording.golden.test.id.find("/poison/") != std::string::npos)
        << recording.golden;
    if (is_open) continue;
    for (const auto& [names, observation] : recording.observed.items())
      EXPECT_TRUE(observation.contains("crash") || recording.agrees(observation))
          << names << ": " << recording.golden;
  }
}

}  // namespace
}  // namespace assay
