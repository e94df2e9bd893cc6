#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "vectors/format/answer.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay {
namespace {

using nlohmann::json;

Golden read_back(const std::string& line, OpCatalog ops) {
  return as_stored(parse_case(line, ops), kDefaultProfile);
}

std::string rewritten_result(const json& result) {
  JsonReader reader(std::make_unique<std::istringstream>(result.dump()), "result");
  JsonWriter out;
  write_members(out.begin_object(), read_answer(*reader.next()));
  return out.end_object().text();
}

RC_GTEST_PROP(RoundTrip, AnyCaseComesBackEqualAndWritesTheSameBytes, ()) {
  for (const OpDescriptor* op : ops_of_a_round()) {
    const Golden golden = make_golden(*any_case(*op), kDefaultProfile);
    const Golden again = read_back(to_line(golden), all_ops());
    RC_ASSERT(again == golden);
    RC_ASSERT(to_line(again) == to_line(golden));
  }
}

RC_GTEST_PROP(RoundTrip, AnyScaleComesBackExactly, ()) {
  Random random = *any_random();
  Golden golden = make_golden(*any_case(*all_ops()[0]), kDefaultProfile);
  const auto bits = static_cast<std::uint32_t>(random.next() >> random.pick({32, 32, 42, 63}));
  RC_PRE(!kSingle.is_nan(bits));
  golden.test.inputs[0]->quantization = Quantization::per_tensor(std::bit_cast<float>(bits), 0);
  RC_ASSERT(read_back(to_line(golden), all_ops()) == golden);
}

AttributeKind kind_of(const std::string& name, const json& value) {
  if (value.is_boolean()) return AttributeKind::boolean;
  if (value.is_number_float()) return AttributeKind::real;
  if (value.is_number()) return AttributeKind::integer;
  if (value.is_string()) return AttributeKind::text;
  return name == "fastmath" ? AttributeKind::words : AttributeKind::integers;
}

// The format reads nothing but a descriptor, so one made from the line itself stands in for any op.
void expect_round_trip(const json& line) {
  OpDescriptor op{.name = line.at("op").get_ref<const std::string&>()};
  for (const auto& [name, value] : line.at("attrs").get_ref<const json::object_t&>()) {
    op.attributes.push_back({name, kind_of(name, value)});
  }
  const std::array<const OpDescriptor*, 1> catalog{&op};
  EXPECT_EQ(json::parse(to_line(read_back(line.dump(), catalog))), line);
}

std::vector<json> lines_of(const std::string& name) {
  std::vector<json> lines;
  std::ifstream file("vectors/recorded/" + name);
  for (std::string line; std::getline(file, line);) lines.push_back(json::parse(line));
  EXPECT_GE(lines.size(), 80U) << name;
  return lines;
}

TEST(RoundTrip, EveryRecordedTensorOpFitsVersion1) {
  for (const char* name :
       {"float/open-subf.jsonl", "float/open-extract.jsonl", "int8-ops/open.jsonl"}) {
    for (json line : lines_of(name)) {
      line["level"] = "core";
      line["expected"] = {{"reject", "rule: why"}};
      for (const json& observation : line.at("observed")) {
        if (observation.contains("crash")) continue;
        EXPECT_EQ(json::parse(rewritten_result(observation)), observation);
        if (observation.contains("outputs")) line["expected"] = observation;
      }
      line.erase("observed");
      expect_round_trip(line);
    }
  }
}

TEST(RoundTrip, MapsAndRowsFitVersion1) {
  const auto map_case = [](const json& id, const json& map, const json& equivalent) {
    return json{{"id", id},
                {"op", "affine.simplify"},
                {"attrs", {{"map", map}}},
                {"inputs", json::array()},
                {"level", "core"},
                {"expected", {{"equivalent_to", equivalent}}}};
  };
  for (const json& pair : lines_of("affine/open-pairs.jsonl"))
    expect_round_trip(map_case(pair["id"], pair["lhs"], pair["rhs"]));
  for (const json& line : lines_of("affine/open-flatten.jsonl")) {
    expect_round_trip(map_case(line["id"], line["map"], line["map"]));
    const json& seen = line["observed"].front();
    if (!seen.contains("rows") || seen["rows"].empty()) continue;
    const json result{{"map", seen["parsed"]}, {"rows", seen["rows"]}};
    EXPECT_EQ(json::parse(rewritten_result(result)), result);
  }
}

TEST(RoundTrip, AbsentInputsWideIntegersAndEveryFreedom) {
  expect_round_trip(
      json::parse(R"({"id":"quote \" and \n","op":"x","attrs":{},"level":"extended","inputs":[null,
    {"type":"i128","shape":[1],"bits":["0x80000000000000000000000000000001"]},
    {"type":"ui64","shape":[1],"values":[18446744073709551615]},
    {"type":"i64","shape":[1],"values":[-9223372036854775808]},
    {"type":"i4","shape":[2],"values":[-8,7]}],
    "expected":{"outputs":[{"type":"f16","shape":[4],"bits":["0x3c00",["0x0000","0x8000"],"nan","any"]},
                           {"type":"i8","shape":[2],"values":[[-1,1],"any"]}]}})"));
}

}  // namespace
}  // namespace assay
