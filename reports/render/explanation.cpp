#include "reports/render/explanation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/core/error.h"
#include "reference/profiles/profiles.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

using Rows = std::vector<Trace::Step>;

std::string table(std::string_view title, const Rows& rows) {
  constexpr std::size_t kWidestAligned = 30;
  std::size_t name_width = 0;
  std::size_t value_width = 0;
  for (const Trace::Step& row : rows) {
    name_width = std::max(name_width, row.name.size());
    if (!row.formula.empty())
      value_width = std::max(value_width, std::min(row.value.size(), kWidestAligned));
  }
  std::string out = printable(title) + '\n';
  for (const Trace::Step& row : rows) {
    const std::string line = fmt::format("  {:<{}}  {:<{}}  {}", row.name, name_width, row.value,
                                         value_width, row.formula);
    out += printable(line.substr(0, line.find_last_not_of(' ') + 1)) + '\n';
  }
  return out;
}

std::string describe(const Tensor& tensor) {
  return tensor.describe_type() +
         (tensor.quantization ? ", " + tensor.quantization->describe() : "");
}

Rows case_rows(const Case& test) {
  Rows rows;
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    const auto state = std::ranges::find(test.op->states, i, &State::input);
    rows.push_back({test.op->input_name(i), test.inputs[i] ? describe(*test.inputs[i]) : "absent",
                    state == test.op->states.end()
                        ? ""
                        : text("a state: output ", state->output, " replaces it")});
  }
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    rows.push_back({std::string(test.attributes.schema()[i].name),
                    attribute_text(test.attributes.values()[i]), ""});
  }
  return rows;
}

// A list with a value for each channel can have thousands.
std::string list_text(const Integers& values) {
  constexpr std::size_t kMostShown = 8;
  if (values.size() <= kMostShown) return fmt::format("{}", fmt::join(values, ", "));
  const auto [least, greatest] = std::ranges::minmax(values);
  if (least == greatest) return text(least, " (all ", with_commas(values.size()), ")");
  return fmt::format("{}, ..., {} ({} values from {} to {}; --all-values prints each)",
                     fmt::join(std::span(values).first(kMostShown / 2), ", "), values.back(),
                     with_commas(values.size()), least, greatest);
}

std::string prepared_table(const Case& test, const Profile& profile, bool in_full) {
  const std::optional<Prepared> prepared =
      test.op->prepare ? test.op->prepare(test, profile) : std::nullopt;
  if (!prepared || prepared->empty()) return "";
  Rows rows;
  for (const Parameter& parameter : *prepared) {
    rows.push_back({std::string(parameter.name),
                    in_full ? fmt::format("{}", fmt::join(parameter.values, ", "))
                            : list_text(parameter.values),
                    ""});
  }
  return '\n' + table("Prepared parameters", rows);
}

std::string lane_table(const StoredCase& stored, const ExpectedOutputs& outputs,
                       const Profile& profile) {
  const Case& test = stored.test;
  if (stored.output >= outputs.size())
    throw Error(text("there is no output ", stored.output, ": the case has ",
                     counted(outputs.size(), "output"), ", counted from 0"));
  const ExpectedTensor& output = outputs[stored.output];
  const Tensor& y = output.tensor();
  if (y.size() == 0 && !stored.element) return "\nThe result has no elements.\n";
  Trace trace = Trace::to(stored.pointed_at());
  if (trace.lane >= y.size()) {
    throw Error(text("element ", trace.lane, " is outside the result, which has ",
                     counted(y.size(), "element")));
  }
  test.op->evaluate(test, profile, &trace);
  trace.note("expected", output.describe_lane(trace.lane), "");
  const std::string state = new_state_name(*test.op, trace.output);
  return '\n' + table(text("Element ", trace.lane,
                           outputs.size() > 1 ? text(" of output ", trace.output) : "",
                           state.empty() ? "" : text(", ", state, ","), " at ",
                           index_of(trace.lane, y.shape()), ": ",
                           test.op->describe_lane(test, trace.place())),
                      trace.steps);
}

// The steps of `theirs` that have other values than in `own`.
Rows differing_steps(const Rows& own, Rows theirs) {
  Rows rows;
  for (const Trace::Step& step : own) {
    const auto other = std::ranges::find(theirs, step.name, &Trace::Step::name);
    if (other == theirs.end()) continue;
    if (other->value != step.value)
      rows.push_back({step.name, text(other->value, ", not ", step.value), ""});
    theirs.erase(other);  // a name may come again
  }
  return rows;
}

std::string lane_or_finding(const Expectation& expected, Place place) {
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&expected))
    return outputs->at(place.output).describe_lane(place.lane);
  return std::holds_alternative<Reject>(expected) ? "rejected" : "unspecified";
}

// Empty if they all take the same steps.
std::string profiles_table(const Case& test, const Profile& chosen, Place place) {
  Trace own = Trace::to(place);
  test.op->evaluate(test, chosen, &own);
  Rows rows;
  for (const NamedProfile& named : all_profiles()) {
    if (named.kind != NamedProfile::Kind::implementation) continue;
    Trace theirs = Trace::to(place);
    const Expectation expected = test.op->evaluate(test, find_profile(named.name), &theirs);
    const Rows apart = differing_steps(own.steps, theirs.steps);
    rows.push_back(
        {std::string(named.name), lane_or_finding(expected, place),
         apart.empty() ? "" : text("first differs at ", apart[0].name, ": ", apart[0].value)});
  }
  const auto is_like_first = [&](const Trace::Step& row) {
    return row.formula.empty() && row.value == rows[0].value;
  };
  if (std::ranges::all_of(rows, is_like_first)) return "";
  return '\n' + table("The same element under each runtime's profile", rows);
}

}  // namespace

std::string explanation(const StoredCase& stored, const Profile& profile, bool lists_in_full) {
  const Golden golden = reevaluate(stored, profile);
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  Rows rows = case_rows(golden.test);
  for (std::size_t i = 0; outputs && i < outputs->size(); ++i)
    rows.push_back({outputs->size() > 1 ? text("output ", i) : "result",
                    describe((*outputs)[i].tensor()), new_state_name(*golden.test.op, i)});
  std::string out = table(text(golden.test.id, ": ", golden.test.op->name, ", level ",
                               name_of(golden.level), ", profile ", profile.name),
                          rows);
  if (outputs)
    out +=
        prepared_table(golden.test, profile, lists_in_full) + lane_table(stored, *outputs, profile);
  if (outputs && outputs->at(stored.output).tensor().size() > 0)
    out += profiles_table(golden.test, profile, stored.pointed_at());
  if (std::holds_alternative<EquivalentTo>(golden.expected)) {
    Trace trace;
    golden.test.op->evaluate(golden.test, profile, &trace);
    out += '\n' +
           table("Any equivalent answer is right. The reference gets there like this", trace.steps);
  }
  if (std::holds_alternative<RefinedBy>(golden.expected))
    out += text("\nAny function that refines this one is right:\n",
                golden.test.op->describe_lane(golden.test, {}), "\n");
  if (const auto* rejection = std::get_if<Reject>(&golden.expected)) {
    out += text("\nMust be rejected: ", rejection->reason, "\n");
  }
  if (const auto* open = std::get_if<Unspecified>(&golden.expected)) {
    out += text("\nUnspecified: ", open->reason, "\n");
  }
  if (!stored.failure.empty())
    out += text("\nThe backend's failure: ", printable(stored.failure), "\n");
  if (stored.expected && *stored.expected != golden.expected) {
    out +=
        "\nThe file's own \"expected\" differs from the reference's; `assay eval` prints the "
        "latter.\n";
  }
  return out;
}

std::string parting(const Case& test, const Profile& profile, const Rival& rival) {
  Trace own = Trace::to(rival.trace.place());
  const Expectation expected = test.op->evaluate(test, profile, &own);
  const auto* outputs = std::get_if<ExpectedOutputs>(&expected);
  const std::string title = "Against " + rival.description;
  if (!outputs || !rival.outputs || own.output >= std::min(outputs->size(), rival.outputs->size()))
    return text("\n", printable(title), "\n  It gives no elements here.\n");
  Rows theirs = rival.trace.steps;
  const auto note_result = [&](Rows& steps, const ExpectedTensor& output) {
    steps.push_back({"result", output.tensor().describe_type(), ""});
    if (own.lane < output.tensor().size())
      steps.push_back({"this element", output.describe_lane(own.lane), ""});
  };
  note_result(own.steps, (*outputs)[own.output]);
  note_result(theirs, (*rival.outputs)[own.output]);
  Rows rows = differing_steps(own.steps, theirs);
  if (!rows.empty()) rows[0].formula = "<- first difference";
  return '\n' + table(title, rows) + (rows.empty() ? "  They agree on this element.\n" : "");
}

}  // namespace assay
