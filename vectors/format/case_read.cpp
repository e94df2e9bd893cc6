#include <filesystem>
#include <utility>

#include "reference/core/error.h"
#include "reference/core/operand_limit.h"
#include "reference/core/spelling.h"
#include "reference/core/sweep.h"
#include "reference/profiles/profiles.h"
#include "vectors/format/case_json.h"
#include "vectors/format/digest.h"
#include "vectors/format/tensor_json.h"

namespace assay {
namespace {

AttributeValue read_attribute(Json json, const AttributeSpec& spec) {
  const auto integer = [&](Json one) {
    return static_cast<std::int64_t>(one.integer(spec.name, spec.min, spec.max));
  };
  const auto word = [&](Json one) {
    return std::string(spec.choices.empty()
                           ? one.string(spec.name)
                           : spec.choices[read_choice(one, spec.name, spec.choices)]);
  };
  switch (spec.kind) {
    case AttributeKind::boolean: return json.boolean(spec.name);
    case AttributeKind::integer: return integer(json);
    case AttributeKind::real: return read_float32(json, spec.name);
    case AttributeKind::text: return word(json);
    case AttributeKind::integers: return read_list(json, spec.name, integer);
    case AttributeKind::words: break;
  }
  return read_list(json, spec.name, word);
}

void read_attributes(Json json, Case& test) {
  const std::optional<Json> attrs = json.find("attrs");
  std::vector<std::string_view> names;
  for (const AttributeSpec& spec : test.op->attributes) names.push_back(spec.name);
  if (attrs) attrs->allow_only(text(test.op->name, " attribute"), names);
  for (const AttributeSpec& spec : test.op->attributes) {
    if (const auto value = attrs ? attrs->find(spec.name) : std::nullopt) {
      test.attributes.set(spec.name, read_attribute(*value, spec));
    } else if (spec.required) {
      json.fail(text(test.op->name, " needs the attribute \"", spec.name, "\""));
    }
  }
}

Expectation read_expectation(Json json) {
  json.allow_only("kind of expectation",
                  {"outputs", "reject", "unspecified", "equivalent_to", "refined_by", "digest"});
  std::vector<Expectation> given;
  if (const auto outputs = json.find("outputs")) {
    if (outputs->size("\"outputs\"") == 0)
      outputs->fail("no outputs are expected: nothing to check");
    given.emplace_back(
        read_list(*outputs, "\"outputs\"", read_expected_tensor, kMaxTensorsInAList));
  }
  if (const auto why = json.find("reject")) {
    given.emplace_back(Reject{std::string(why->string("\"reject\""))});
  }
  if (const auto why = json.find("unspecified")) {
    given.emplace_back(Unspecified{std::string(why->string("\"unspecified\""))});
  }
  if (const auto form = json.find("equivalent_to")) {
    given.emplace_back(EquivalentTo{std::string(form->string("\"equivalent_to\""))});
  }
  if (const auto original = json.find("refined_by"))
    given.emplace_back(RefinedBy{std::string(original->string("\"refined_by\""))});
  if (const auto digest = json.find("digest")) given.emplace_back(read_digest(*digest));
  if (given.size() != 1) {
    json.fail(
        R"("expected" takes one of "outputs", "reject", "unspecified", "equivalent_to", "refined_by" and "digest")");
  }
  return std::move(given[0]);
}

void read_sweep(Json json, Case& test) {
  json.allow_only("key of a sweep", {"first", "count"});
  const auto number = [&](const char* key) {
    return static_cast<std::uint64_t>(json.at(key).integer(key, 0, INT64_MAX));
  };
  test.sweep = {number("first"), number("count")};
  if (const auto flaw = flaw_of_sweep(test)) json.fail(*flaw);
}

void read_earlier(Json json, OpCatalog ops, Case& test) {
  const auto read_one = [&](Json one) {
    if (one.find("after") || one.find("sweep"))
      one.fail(R"(a case in "after" cannot have an "after" or a "sweep")");
    return read_case(one, ops).test;
  };
  if (test.sweep) json.fail(R"(a sweep cannot have an "after")");
  test.earlier = read_list(json, "\"after\"", read_one, kMostEarlierCases);
}

}  // namespace

std::size_t read_choice(Json json, std::string_view what,
                        const std::vector<std::string_view>& choices) {
  const std::string_view name = json.string(what);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (same_letters(name, choices[i])) return i;
  }
  json.fail(unknown_name(what, name, choices));
}

const OpDescriptor& read_op(Json json, OpCatalog ops) {
  std::vector<std::string_view> names;
  for (const OpDescriptor* op : ops) names.push_back(op->name);
  return *ops[read_choice(json, "op", names)];
}

std::string read_type_name(Json json, const OpDescriptor& op) {
  const std::string_view name = json.string("\"type\"");
  try {
    return find_type_name(op, name);
  } catch (const Error& error) {
    json.fail(error.what());
  }
}

Profile read_profile(Json json) {
  const std::string_view name = json.string("\"profile\"");
  try {
    return find_profile(name);
  } catch (const Error& error) {
    json.fail(error.what());
  }
}

StoredCase read_case(Json json, OpCatalog ops) {
  StoredCase stored{.test = Case(read_op(json.at("op"), ops)), .place = json.place()};
  Case& test = stored.test;
  const auto id = json.find("id");
  test.id = id ? id->string("\"id\"") : std::filesystem::path(stored.place).filename().string();
  read_attributes(json, test);
  if (json.find("inputs") || !test.op->input_roles.empty()) {
    const auto read_input = [](Json input) {
      return input.is(JsonKind::null) ? std::nullopt : std::optional(read_tensor(input));
    };
    test.inputs = read_list(json.at("inputs"), "\"inputs\"", read_input, kMaxTensorsInAList);
  }
  if (const auto outputs = json.find("outputs")) {
    test.outputs = read_list(*outputs, "\"outputs\"", read_declaration, kMaxTensorsInAList);
  }
  if (const auto sweep = json.find("sweep")) read_sweep(*sweep, test);
  if (const auto after = json.find("after")) read_earlier(*after, ops, test);
  if (const auto level = json.find("level")) {
    stored.level =
        static_cast<Level>(read_choice(*level, "level", {kLevelNames.begin(), kLevelNames.end()}));
  }
  if (const auto profile = json.find("profile")) stored.profile = read_profile(*profile);
  if (const auto expected = json.find("expected")) stored.expected = read_expectation(*expected);
  if (stored.expected && std::holds_alternative<Digest>(*stored.expected) != test.sweep.has_value())
    json.fail(R"(a case has a "sweep" just when it expects a "digest")");
  if (const auto element = json.find("element"); element && element->is(JsonKind::natural)) {
    stored.element = static_cast<std::size_t>(element->integer("\"element\"", 0, UINT64_MAX));
  }
  if (const auto output = json.find("failed_output"); output && output->is(JsonKind::natural)) {
    stored.output = static_cast<std::size_t>(output->integer("\"failed_output\"", 0, UINT64_MAX));
  }
  if (const auto failure = json.find("failure"); failure && failure->is(JsonKind::string)) {
    stored.failure = failure->string("\"failure\"");
  }
  if (const auto hypothesis = json.find("model");
      hypothesis && hypothesis->is(JsonKind::string) && json.find("failure"))
    stored.hypothesis = hypothesis->string("\"model\"");
  return stored;
}

std::optional<std::string> doubt_about_keys(Json json, const OpDescriptor& op) {
  std::vector<std::string_view> absent{"attrs", "outputs", "level", "expected", "profile"};
  std::erase_if(absent, [&](std::string_view key) { return json.find(key).has_value(); });
  for (const std::string_view key : json.keys()) {
    for (const AttributeSpec& spec : op.attributes) {
      if (same_letters(key, spec.name))
        return text("the key \"", key, R"(" is ignored; it belongs in "attrs")");
    }
    for (const std::string_view meant : absent) {
      if (nearly_same(key, meant)) {
        return text("the key \"", key.substr(0, 60), R"(" is ignored; did you mean ")", meant,
                    "\"?");
      }
    }
  }
  return std::nullopt;
}

Profile profile_for(const StoredCase& stored, const std::optional<Profile>& chosen) {
  return chosen.value_or(stored.profile.value_or(kDefaultProfile));
}

Golden reevaluate(StoredCase stored, const Profile& profile) {
  try {
    Golden golden = make_golden(std::move(stored.test), profile);
    if (golden.test.sweep) golden.expected = reference_digest(golden.test);
    const bool had_no_answer =
        stored.level == Level::invalid ||
        (stored.expected && std::holds_alternative<Unspecified>(*stored.expected));
    // Where implementations disagree, it no longer matters that some may also decline.
    const bool is_outranked = stored.level == Level::extended && golden.level == Level::disputed;
    const bool has_answer =
        golden.level != Level::invalid && !std::holds_alternative<Unspecified>(golden.expected);
    if (stored.level && !had_no_answer && !is_outranked && has_answer) golden.level = *stored.level;
    return golden;
  } catch (const Error& past_limit) {
    throw Error(text(stored.place, ": ", past_limit.what()));
  }
}

Golden as_stored(StoredCase stored, const Profile& profile) {
  const std::optional<Level> level = stored.level;
  std::optional<Expectation> expected = std::exchange(stored.expected, std::nullopt);
  // An expectation of equivalence costs nothing to remake, and that checks the map's limits.
  if (level && expected && stored.test.op->subjects.empty())
    return {std::move(stored.test), *level, std::move(*expected), profile};
  Golden golden = reevaluate(std::move(stored), profile);
  // A file that expects another kind of answer than the reference's must not slip past the gate on
  // the reference's level.
  if (expected && expected->index() != golden.expected.index()) golden.level = Level::core;
  if (expected) golden.expected = std::move(*expected);
  golden.level = level.value_or(golden.level);
  return golden;
}

Golden HeldCases::complete(StoredCase stored) {
  constexpr std::size_t kLanesForTheRest = 64;
  const std::string place = stored.place;
  Golden golden = complete_(std::move(stored));
  lanes_ += kLanesForTheRest + golden.lanes();
  if (lanes_ > std::size_t{1} << 27)
    throw Error(text(place, ": ", what_, " is past the limit of 2^27 elements"));
  return golden;
}

}  // namespace assay
