// Each family hits what it is named for, at every place.
#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "reference/lane/floats.h"
#include "reference/numeric/soft_float.h"
#include "vectors/cases/values.h"
#include "vectors/ops/arith/subf/rounding.h"
#include "vectors/suite/suite.h"

namespace assay::arith::subf {
namespace {

using Steps = FloatSubtraction<Bits>;

// What `place` says of the lanes that round to nearest even; a negative number is no place.
std::set<int> places_in(const FloatFormat& format, const char* family,
                        const std::function<int(const Steps&)>& place) {
  std::set<int> places;
  SuiteCases cases(find_suite("standard"),
                   {.globs = {text("arith.subf/", format.name, "/", family, "/*")}}, 0,
                   kDefaultProfile);
  while (const std::optional<PendingCase> pending = cases.next()) {
    const Case test = pending->build().test;
    if (rounding_of(test) != Rounding::to_nearest_even) break;
    for (std::size_t lane = 0; lane < test.inputs[0]->size(); ++lane) {
      places.insert(place(SoftFloat<Bits>(format).subtract(
          test.inputs[0]->bits(lane), test.inputs[1]->bits(lane), Rounding::to_nearest_even)));
    }
  }
  return places;
}

void expect_all(const std::set<int>& places, int low, int high, std::string_view type) {
  for (int place = low; place <= high; ++place)
    EXPECT_TRUE(places.contains(place)) << type << " " << place;
}

constexpr std::array kWide{kHalf, kBrainFloat, kSingle, kDouble};

TEST(SubfFamilies, HaveTiesThatGoEachWayAndTheirNeighboursAtEveryGap) {
  for (const FloatFormat& format : kWide) {
    const auto gaps_where = [&](const auto& holds) {
      return places_in(format, "ties", [&](const Steps& steps) {
        return holds(steps) ? static_cast<int>(steps.exponent_gap) : -1;
      });
    };
    const int precision = format.fraction_bits + 1;
    for (const Bits increment : {0, 1}) {
      expect_all(gaps_where([&](const Steps& steps) {
                   return steps.dropped_bits() == 0b100 && steps.round_increment == increment;
                 }),
                 0, precision, format.name);
    }
    for (const Bits neighbour : {0b011, 0b101}) {
      expect_all(gaps_where([&](const Steps& steps) { return steps.dropped_bits() == neighbour; }),
                 3, precision, format.name);
    }
  }
}

TEST(SubfFamilies, CancelToEveryDepth) {
  for (const FloatFormat& format : kWide) {
    const auto depths = places_in(format, "cancellation", [](const Steps& steps) {
      int depth = 0;
      while (steps.sum << depth < steps.normalized) ++depth;
      return depth;
    });
    expect_all(depths, 1, format.fraction_bits, format.name);
  }
}

TEST(SubfFamilies, CarryOutOfRoundingThroughEveryLength) {
  for (const FloatFormat& format : kWide) {
    const auto lengths = places_in(format, "carries", [](const Steps& steps) {
      const auto kept = static_cast<std::uint64_t>(steps.normalized >> 3);
      return steps.round_increment == 1 ? std::countr_one(kept) : -1;
    });
    expect_all(lengths, 1, format.fraction_bits - 1, format.name);
    EXPECT_TRUE(lengths.contains(format.fraction_bits + 1));
  }
}

TEST(SubfFamilies, ReachTheOverflowTieFromBothSides) {
  for (const FloatFormat& format : kWide) {
    const Bits largest = FloatCodes<Bits>(format).largest();
    const auto remainders = places_in(format, "overflow", [&](const Steps& steps) {
      const Bits truncated =
          ((steps.exponent - 1) << format.fraction_bits) + (steps.normalized >> 3);
      return truncated == largest ? static_cast<int>(steps.dropped_bits()) : -1;
    });
    expect_all(remainders, 0b011, 0b101, format.name);
  }
}

}  // namespace
}  // namespace assay::arith::subf
