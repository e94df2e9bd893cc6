#include "vectors/ops/tfl/svdf/reductions.h"

#include <algorithm>
#include <array>

#include "vectors/cases/edits.h"
#include "vectors/ops/tfl/svdf/recipe.h"

namespace assay::tfl::svdf {
namespace {

using Extent = std::int64_t Extents::*;
constexpr Extent kBatches = &Extents::batches;
constexpr Extent kInputSize = &Extents::input_size;
constexpr Extent kUnits = &Extents::units;
constexpr Extent kPerUnit = &Extents::rank;
constexpr Extent kMemorySize = &Extents::memory_size;

Case cropped(Case valid, Extent extent, std::int64_t first, std::int64_t count) {
  const Extents old = extents_of(valid);
  Extents kept = old;
  kept.*extent = count;
  const auto crop = [&](InputPosition input, const std::vector<Extent>& axes, const Shape& shape) {
    const std::size_t axis = std::ranges::find(axes, extent) - axes.begin();
    if (!valid.input(input) || axis == axes.size()) return;
    Shape unfolded;
    for (const Extent one : axes) unfolded.push_back(old.*one);
    Tensor& own = *valid.inputs[input];
    own = reshaped(window(reshaped(own, unfolded), axis, first, count), shape);
  };
  crop(kX, {kBatches, kInputSize}, {kept.batches, kept.input_size});
  crop(kWeightsFeature, {kUnits, kPerUnit, kInputSize}, {kept.filters(), kept.input_size});
  crop(kWeightsTime, {kUnits, kPerUnit, kMemorySize}, {kept.filters(), kept.memory_size});
  crop(kUnitBias, {kUnits}, {kept.units});
  crop(kState, {kBatches, kUnits, kPerUnit, kMemorySize},
       {kept.batches, kept.filters() * kept.memory_size});
  valid.attributes.set("rank", kept.rank);
  forget_output_shapes(valid);
  return valid;
}

}  // namespace

std::vector<Case> reductions(const Case& valid) {
  std::vector<Case> all;
  const Extents extents = extents_of(valid);
  for (const Extent extent : {kBatches, kUnits, kPerUnit, kMemorySize, kInputSize}) {
    for (const std::int64_t count : shorter_extents(extents.*extent)) {
      all.push_back(cropped(valid, extent, 0, count));
      all.push_back(cropped(valid, extent, extents.*extent - count, count));
    }
  }
  std::ranges::fill(all.emplace_back(valid).inputs[kState]->bytes(), 0);
  return all;
}

std::vector<Case> around_lane(const Case& valid, Place place) {
  const Extents extents = extents_of(valid);
  const bool is_of_y = place.output == kY;
  const Shape shape{extents.batches, extents.units, is_of_y ? 1 : extents.rank,
                    is_of_y ? 1 : extents.memory_size};
  if (place.lane >= element_count(shape)) return {};
  const Index at = index_of(place.lane, shape);
  const Case batch = cropped(valid, kBatches, at[0], 1);
  const Case unit = cropped(batch, kUnits, at[1], 1);
  if (is_of_y) return {unit, batch};
  return {cropped(unit, kPerUnit, at[2], 1), unit, batch};
}

}  // namespace assay::tfl::svdf
