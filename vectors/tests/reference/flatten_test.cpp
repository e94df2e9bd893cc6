#include "reference/affine/flatten.h"
#include <utility>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/slice.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay::affine {
namespace {

using nlohmann::json;

json as_recorded(const std::string& source) {
  const auto result = flatten_map(parse_or_throw(source, "recording"));
  if (const auto* failure = std::get_if<FlattenFailure>(&result)) {
    return failure->cause == FlattenFailure::Cause::overflow ? "overflow" : "flatten failed";
  }
  json defs = json::array();
  for (const Local& local : std::get<Flattening>(result).locals) {
    defs.push_back(local.is_opaque ? json()
                                   : json{{"dividend", local.lhs}, {"divisor", local.divisor()}});
  }
  return {{"rows", std::get<Flattening>(result).rows}, {"defs", defs}};
}

TEST(Flatten, MatchesMlirWhereverItIsRightAndReportsOverflowWhereItWraps) {
  std::ifstream file("vectors/recorded/affine/open-flatten.jsonl");
  int matched = 0;
  for (std::string line; std::getline(file, line);) {
    const json recording = json::parse(line);
    const json& seen = recording["observed"].front();
    const json wrong = recording.value("wrong", json::array());
    const auto is_wrong = [&](const char* field) {
      return std::ranges::count(wrong, json(field)) > 0;
    };
    if (seen.value("error", "").starts_with("parse")) {
      EXPECT_TRUE(std::holds_alternative<ParseError>(parse(recording["map"].get<std::string>())))
          << line;
    } else if (seen.contains("error") || is_wrong("defs") ||
               recording["id"] == "flatten/directed/0053") {
      // That one wraps 2^63 to -2^63, though the file does not mark it.
      EXPECT_EQ(as_recorded(recording["map"]), seen.value("error", "overflow")) << line;
    } else if (!is_wrong("parsed")) {
      // MLIR folds a division by a negative constant, which has no value for us.
      const bool is_undefined = as_recorded(recording["map"]) == "flatten failed";
      EXPECT_EQ(as_recorded(is_undefined ? seen["parsed"] : recording["map"]),
                (json{{"rows", seen["rows"]}, {"defs", seen["defs"]}}))
          << line;
      ++matched;
    }
  }
  EXPECT_GT(matched, 450);
}

TEST(Flatten, TellsOfEachNewLocalOnceAndRebuildsTheMap) {
  std::vector<std::string> seen;
  const auto result = flatten_map(
      parse_or_throw("(i, j)[n] -> (i mod 4 + j ceildiv 3, i * n, (i * 2) floordiv 8)", "test"),
      [&](const Local& local) {
        seen.push_back(to_text(local.text) + (local.is_opaque ? "?" : ""));
      });
  EXPECT_EQ(seen, (std::vector<std::string>{"d0 floordiv 4", "d1 ceildiv 3", "d0 * s0?"}));
  EXPECT_EQ(to_text(simplified(std::get<Flattening>(result))),
            "(d0, d1)[s0] -> (d0 mod 4 + d1 ceildiv 3, d0 * s0, d0 floordiv 4)");
}

TEST(Flatten, RefusesLocalsThatDoubleInSize) {
  std::string expr = "i";
  for (int i = 0; i < 100; ++i) expr = text("(", expr, " * 3 + j) mod ", 101 + 2 * i);
  const auto result = flatten_map(parse_or_throw("(i, j) -> (" + expr + ")", "test"));
  EXPECT_TRUE(std::holds_alternative<FlattenFailure>(result));
}

std::int64_t address(const Case& test, std::size_t lane, const std::string& step,
                     const Index& index) {
  Trace trace{lane};
  test.op->evaluate(test, kDefaultProfile, &trace);
  const Map map =
      parse_or_throw(std::ranges::find(trace.steps, step, &Trace::Step::name)->value, step);
  return *evaluate(map, Point(index.begin(), index.end()))->at(0).narrow();
}

RC_GTEST_PROP(Addressing, TheMapsThatExplainShowsAreTheOnesUsed, ()) {
  const Case slice = *valid_case(find_op(all_ops(), "tfl.strided_slice"));
  const Tensor sliced = result_of(slice);
  for (std::size_t lane = 0; lane < sliced.size() && slice.inputs[0]->rank() > 0;
       lane += 1 + sliced.size() / 3) {
    const Index steps = index_of(lane, slicing::slice_of(slice).lengths());
    RC_ASSERT(slice.inputs[0]->bits(address(slice, lane, "address map", steps)) ==
              sliced.bits(lane));
  }
  const Case sub = *valid_case(find_op(all_ops(), "tfl.sub"));
  const Tensor difference = result_of(sub);
  if (sub.inputs[1]->shape() == difference.shape()) return;
  for (std::size_t lane = 0; lane < difference.size(); lane += 1 + difference.size() / 3) {
    const Index index = index_of(lane, difference.shape());
    RC_ASSERT(std::cmp_equal(address(sub, lane, "address of b", index),
                             frame::broadcast_lane(index, sub.inputs[1]->shape())));
  }
}

}  // namespace
}  // namespace assay::affine
