#include "vectors/ops/tfl/strided_slice/departures.h"

#include "reference/core/spelling.h"
#include "reference/patterns/slice.h"
#include "vectors/runtimes/litert.h"
#include "vectors/runtimes/onert.h"
#include "vectors/runtimes/tflm.h"

namespace assay::tfl::strided_slice {
using namespace slicing;
namespace {

using enum Entry::Kind;

template <bool (*holds)(const Slice&)>
bool on_slice(const Case& valid) {
  return holds(slice_of(valid));
}

template <bool (*holds)(const Entry&, const Cut&, std::int64_t extent)>
bool on_some_axis(const Case& valid) {
  return any_indexed_axis(slice_of(valid),
                          [&](const Entry& entry, const Cut& walk, std::size_t axis) {
                            return holds(entry, walk, valid.inputs[0]->shape()[axis]);
                          });
}

bool shrinks_to_index_0(const Case& valid, std::size_t lane, Bits got) {
  const Slice slice = slice_of(valid);
  const Tensor& x = *valid.inputs[0];
  const Index steps = index_of(lane, slice.lengths());
  std::int64_t source = 0;
  for (std::size_t axis = 0; axis < slice.cuts.size(); ++axis) {
    const Cut& walk = slice.cuts[axis];
    const Entry* entry = walk.entry ? &slice.entries[*walk.entry] : nullptr;
    const bool is_reset = entry && entry->kind == shrink && entry->begin_masked;
    source = source * x.shape()[axis] + (is_reset ? 0 : walk.start + steps[axis] * walk.stride);
  }
  return x.bits(source) == got;
}

bool steps_past_int32(const Entry& entry, const Cut& walk, std::int64_t /*extent*/) {
  return walk.start + walk.length * entry.stride > INT32_MAX;
}

bool has_least_stride(const Entry& entry, const Cut& /*walk*/, std::int64_t /*extent*/) {
  return entry.stride == INT32_MIN;
}

bool ends_at_0(const Entry& entry, const Cut& /*walk*/, std::int64_t /*extent*/) {
  return entry.kind == range && entry.stride == 1 && entry.end == 0 && !entry.end_masked;
}

bool starts_outside(const Entry& /*entry*/, const Cut& walk, std::int64_t extent) {
  return walk.start < 0 || walk.start >= extent;
}

bool shrinks_under_end_mask(const Entry& entry, const Cut& /*walk*/, std::int64_t /*extent*/) {
  return entry.kind == shrink && entry.end_masked;
}

bool has_implied_entries(const Slice& slice) {
  return slice.count(ellipsis) == 0 && slice.whole_axes() > 0;
}

bool has_wide_ellipsis(const Slice& slice) {
  return slice.count(ellipsis) > 0 && slice.whole_axes() > 0;
}

bool has_new_axis(const Slice& slice) { return slice.count(new_axis) > 0; }
bool has_no_entries(const Slice& slice) { return slice.entries.empty(); }
bool has_33_axes(const Slice& slice) { return slice.cuts.size() + slice.count(new_axis) > 32; }

bool is_empty_matrix(const Slice& slice) {
  return slice.shape.size() > 1 && element_count(slice.shape) == 0;
}

std::vector<Predicate> shapes_of_case() {
  return {
      {"D1", "a shrunk axis obeys begin_mask, and gives index 0", "mismatch",
       shrinks_under_begin_mask, shrinks_to_index_0},
      {"V1", "adding a huge stride overflows the 32-bit index", "crash",
       on_some_axis<steps_past_int32>},
      {"D2", "an ellipsis stands for no axis", "", has_empty_ellipsis},
      {"D3", "a new-axis or ellipsis bit lies just past the last entry", "",
       has_mask_bit_on_implied_entry},
      {"U1", "trailing axes have no entry", "", on_slice<has_implied_entries>},
      {"U2", "an ellipsis stands for some axes", "", on_slice<has_wide_ellipsis>},
      {"U3", "there is a new axis", "", on_slice<has_new_axis>},
      {"U4", "offset is set", "",
       [](const Case& valid) { return valid.attributes.get<bool>("offset"); }},

      {"33-axes", "with the new ones, there are more than 32 axes", "", on_slice<has_33_axes>},
      {"no-entries", "begin, end and strides are empty", "", on_slice<has_no_entries>},
      {"least-stride", "a stride is -2^31", "", on_some_axis<has_least_stride>},
      {"zero-end", "a range of stride 1 has the end 0", "", on_some_axis<ends_at_0>},
      {"start-outside", "a range starts outside its axis, and is empty", "",
       on_some_axis<starts_outside>},
      {"shrink-end-mask", "a shrunk axis has end_mask", "", on_some_axis<shrinks_under_end_mask>},
      {"empty-matrix", "the result is empty, and has two axes or more", "",
       on_slice<is_empty_matrix>},
  };
}

}  // namespace

std::vector<Predicate> departures() {
  using namespace runtimes;
  const std::vector<Predicate> shapes = shapes_of_case();
  std::vector<Predicate> all = shapes;
  // RUNTIME:SHAPE is that shape of case, with the runtime's answer.
  const auto predict = [&](AnswerPrediction gives, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      const Predicate& shape = find_named("predicate", shapes, name.substr(name.find(':') + 1));
      all.push_back(predicting(name, shape.meaning, shape.holds, gives));
    }
  };
  predict(litert::slice, {"litert:D2", "litert:D3", "litert:33-axes"});
  predict(litert::delegated_slice, {"litert:U4", "litert:zero-end"});
  predict(tflm::slice, {"tflm:V1", "tflm:D2", "tflm:U1", "tflm:U2", "tflm:U3"});
  predict(onert::slice, {"onert:V1", "onert:D2", "onert:U1", "onert:U2", "onert:U3", "onert:U4",
                         "onert:start-outside", "onert:shrink-end-mask"});
  return all;
}

}  // namespace assay::tfl::strided_slice
