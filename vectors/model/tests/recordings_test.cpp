// One-op models with the outputs that LiteRT and TFLite Micro gave, against the reference.
#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <map>

#include "reference/model/walk.h"
#include "reference/profiles/profiles.h"
#include "vectors/format/json_reader.h"

namespace assay {
namespace {

std::string from_base64(Json json) {
  const std::string_view digits = json.string("base64");
  std::string bytes(digits.size() / 4 * 3, '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                  reinterpret_cast<const unsigned char*>(digits.data()),
                  static_cast<int>(digits.size()));
  bytes.resize(bytes.size() - std::ranges::count(digits, '='));
  return bytes;
}

std::vector<Tensor> recorded_arrays(Json list) {
  static const std::map<std::string_view, std::string_view> kNames{
      {"bool", "i1"},   {"int8", "i8"},     {"uint8", "ui8"}, {"int16", "i16"},
      {"int32", "i32"}, {"uint32", "ui32"}, {"int64", "i64"}, {"float32", "f32"}};
  std::vector<Tensor> all;
  list.for_each("arrays", [&](Json array) {
    Shape shape;
    array.at("shape").for_each("shape", [&](Json extent) {
      shape.push_back(static_cast<std::int64_t>(extent.integer("extent", 0, kMaxExtent)));
    });
    Tensor& own = all.emplace_back(
        ElementType::named(kNames.at(array.at("dtype").string("dtype"))).value(), shape);
    std::ranges::copy(from_base64(array.at("data")), own.bytes().begin());
  });
  return all;
}

// Empty if the profile allows these outputs. With `is_exact`, they must be the reference's own
// bits.
std::string difference_from(Json recording, std::string_view profile, Json outputs, bool is_exact) {
  const std::string file = from_base64(recording.at("model"));
  Walk walk(read_graph(file), find_profile(profile));
  std::vector<Walk::Held> inputs;
  for (Tensor& x : recorded_arrays(recording.at("inputs")))
    inputs.push_back(std::make_shared<ExpectedTensor>(std::move(x)));
  std::string why_not;
  walk.run_pass(inputs, {[&](const Walk::Step& step) { why_not += step.why_not; }});
  if (!why_not.empty()) return why_not;
  const std::vector<Tensor> recorded = recorded_arrays(outputs);
  for (std::size_t i = 0; i < recorded.size(); ++i) {
    const ExpectedTensor& ours = *walk.value_of(walk.graph().outputs.at(i));
    if (ours.tensor().describe_type() != recorded[i].describe_type())
      return "ours is " + ours.tensor().describe_type();
    for (std::size_t lane = 0; lane < recorded[i].size(); ++lane) {
      const Bits bits = recorded[i].bits(lane);
      if (is_exact ? ours.tensor().bits(lane) != bits : !ours.allows(lane, bits))
        return text("element ", lane, " is ", recorded[i].describe_lane(lane), ", and ours ",
                    ours.describe_lane(lane));
    }
  }
  return "";
}

bool lists(Json recording, std::string_view key, std::string_view runtime) {
  bool found = false;
  if (const auto names = recording.find(key))
    names->for_each(key, [&](Json name) { found = found || name.string(key) == runtime; });
  return found;
}

// These have `far-quotient`, `extra-offset` and `input-scale`, by too little to be listed as far.
bool is_a_small_fault(std::string_view id, std::string_view runtime) {
  return id == "DIV/i8/7" || (runtime == "tflm" && (id == "ADD_N/i8/3" || id == "RELU6/i16/8"));
}

class Recordings : public testing::TestWithParam<const char*> {};

TEST_P(Recordings, EachProfileGivesWhatItsRuntimeGaveUnlessThatIsAFault) {
  const std::string_view runtime = GetParam();
  int agreeing = 0;
  int faulty = 0;
  JsonReader reader("vectors/recorded/builtins/open.jsonl");
  while (const std::optional<Json> one = reader.next()) {
    // In place of the outputs, a recording may have the runtime's error.
    if (!one->at(runtime).is(JsonKind::array) || lists(*one, "unsound", runtime)) continue;
    const std::string_view op = one->at("op").string("op");
    const std::string_view kind = one->at("class").string("class");
    // No profile names the order of SVDF's sums.
    const bool is_exact = kind == "exact" || (kind == "float-sum" && op != "SVDF");
    const std::string difference = difference_from(*one, runtime, one->at(runtime), is_exact);
    // LiteRT's table for RSQRT is crude, but no fault.
    const std::string_view id = one->at("id").string("id");
    const bool is_a_fault =
        (lists(*one, "far", runtime) && op != "RSQRT") || is_a_small_fault(id, runtime);
    EXPECT_EQ(difference.empty(), !is_a_fault) << id << ": " << difference;
    ++(is_a_fault ? faulty : agreeing);
  }
  EXPECT_GT(agreeing, 3200);
  EXPECT_GT(faulty, 0);
  RecordProperty("agreeing", agreeing);
  RecordProperty("faulty", faulty);
}

INSTANTIATE_TEST_SUITE_P(Of, Recordings, testing::Values("litert", "tflm"));

TEST(RecordedFaults, TheReferenceGivesTheIdealAnswerWhereARuntimeIsAtFault) {
  int checked = 0;
  JsonReader reader("vectors/recorded/builtins/faults.jsonl");
  while (const std::optional<Json> one = reader.next()) {
    const std::string_view id = one->at("id").string("id");
    // That one is the real value, which the default's two roundings miss on purpose.
    EXPECT_EQ(difference_from(*one, "tflite", one->at("ideal"), false).empty(),
              !id.ends_with("/double-rounding"))
        << id;
    ++checked;
  }
  EXPECT_EQ(checked, 31);
}

}  // namespace
}  // namespace assay
