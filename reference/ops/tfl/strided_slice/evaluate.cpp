#include "reference/ops/tfl/strided_slice/evaluate.h"

#include "reference/families/addressing.h"
#include "reference/ops/tfl/strided_slice/plan.h"

namespace assay::tfl::strided_slice {
namespace {

void locate(const Slice& slice, const Index& steps, Index& source) {
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    source[axis] = slice.walks[axis].start + steps[axis] * slice.walks[axis].stride;
  }
}

Index source_of(const Slice& slice, std::size_t lane) {
  Index source(slice.walks.size());
  locate(slice, index_of(lane, slice.lengths()), source);
  return source;
}

// As NumPy writes it, with "+" before an end that is an offset.
std::string notation(const Entry& entry, bool offset) {
  if (entry.kind == Entry::Kind::ellipsis) return "...";
  if (entry.kind == Entry::Kind::new_axis) return "None";
  if (entry.kind == Entry::Kind::shrink) return text(entry.begin);
  return text(entry.begin_masked ? "" : text(entry.begin), ":",
              entry.end_masked ? "" : text(offset ? "+" : "", entry.end),
              entry.stride == 1 ? "" : text(":", entry.stride));
}

std::string notation(const Slice& slice, const Case& test) {
  std::string entries;
  for (const Entry& entry : slice.entries) {
    entries +=
        text(entries.empty() ? "" : ", ", notation(entry, test.attributes.get<bool>("offset")));
  }
  return text("x[", entries.empty() ? "()" : entries, "]");
}

std::string addresses(const Slice& slice, const Shape& extents) {
  Integers steps = row_major_steps(extents);
  for (std::size_t axis = 0; axis < steps.size(); ++axis) steps[axis] *= slice.walks[axis].stride;
  return address_map(steps, static_cast<std::int64_t>(lane_of(source_of(slice, 0), extents)));
}

void note_lane(Trace& trace, const Slice& slice, const Case& test) {
  const Tensor& x = *test.inputs[0];
  const Index steps = index_of(trace.lane, slice.lengths());
  const Index source = source_of(slice, trace.lane);
  trace.note("slice", notation(slice, test), "the entries, as NumPy writes them");
  for (std::size_t axis = 0; axis < x.rank(); ++axis) {
    const Walk& walk = slice.walks[axis];
    trace.note(
        text("axis ", axis),
        text("start ", walk.start, ", stride ", walk.stride, ", length ", walk.length),
        text(walk.entry ? text("entry ", *walk.entry) : "whole", ", extent ", x.shape()[axis]));
    trace.note(text("index ", axis), source[axis], text("start + ", steps[axis], " * stride"));
  }
  trace.note("address map", addresses(slice, x.shape()), "from each axis's step to a lane of x");
  trace.note("source lane", lane_of(source, x.shape()), text("of x", source, ", row-major"));
  trace.note("y", x.describe_lane(lane_of(source, x.shape())), "copied bit for bit");
}

}  // namespace

Expectation evaluate(const Case& test, const Profile& /*profile*/, Trace* trace) {
  const Plan plan = make_plan(test);
  if (const auto* rejection = std::get_if<Reject>(&plan)) return *rejection;
  if (const auto* undefined = std::get_if<Unspecified>(&plan)) return *undefined;
  const auto& slice = std::get<Slice>(plan);

  const Tensor& x = *test.inputs[0];
  Tensor y(x.type(), slice.shape, x.quantization);
  if (y.quantization) y.quantization->axis.reset();  // one scale, and that axis may be gone
  Index source(x.rank());
  for_each_index(slice.lengths(), [&](std::size_t lane, const Index& steps) {
    locate(slice, steps, source);
    y.set_bits(lane, x.bits(lane_of(source, x.shape())));
  });
  if (trace && trace->lane < y.size()) note_lane(*trace, slice, test);
  return expect(ExpectedTensor(std::move(y)));
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  const Slice slice = slice_of(valid);
  return text(notation(slice, valid), " reading x", source_of(slice, lane));
}

}  // namespace assay::tfl::strided_slice
