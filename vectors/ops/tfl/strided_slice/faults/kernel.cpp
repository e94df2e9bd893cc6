#include "vectors/ops/tfl/strided_slice/faults/kernel.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "reference/patterns/slice_axis.h"

namespace assay::tfl::strided_slice {
using namespace slicing;
namespace {

using Walks = std::vector<Cut>;

// Nothing if the misread case is invalid.
std::optional<Walks> misread_walks(const Kernel& kernel, const Job& job) {
  Attributes attributes = job.test.attributes;
  kernel.misread(job, attributes);
  if (attributes == job.test.attributes) return job.slice.cuts;
  Case misread = job.test;
  misread.attributes = std::move(attributes);
  return misread.op->has_answer(misread) ? std::optional(slice_of(misread).cuts) : std::nullopt;
}

std::optional<Walks> walks_of(const Kernel& kernel, const Job& job) {
  if (kernel.misread) return misread_walks(kernel, job);
  Walks walks = job.slice.cuts;
  for (std::size_t position = 0; position < walks.size(); ++position) {
    if (!walks[position].entry) continue;
    const Axis axis = job.axis(position);
    const auto resolve = axis.entry.kind == Entry::Kind::shrink ? kernel.shrink : kernel.range;
    if (resolve) walks[position] = resolve(axis);
  }
  if (kernel.rewalk) kernel.rewalk(job, walks);
  return walks;
}

bool is_same_walk(const Cut& a, const Cut& b) {
  return a.start == b.start && a.stride == b.stride && a.length == b.length;
}

// Unsigned, as a wrong walk may lead anywhere.
std::size_t address(const Walks& walks, const Index& steps, const Shape& extents) {
  std::size_t lane = 0;
  for (std::size_t axis = 0; axis < walks.size(); ++axis) {
    lane = lane * extents[axis] + (walks[axis].start + steps[axis] * walks[axis].stride);
  }
  return lane;
}

void note_walks(Trace& trace, const Walks& walks, const Index* steps) {
  for (std::size_t axis = 0; axis < walks.size(); ++axis) {
    const Cut& walk = walks[axis];
    trace.note(text("axis ", axis),
               text("start ", walk.start, ", stride ", walk.stride, ", length ", walk.length), "");
    if (steps) trace.note(text("index ", axis), walk.start + (*steps)[axis] * walk.stride, "");
  }
}

FaultEffect copy(const Kernel& kernel, const Job& job, const Walks& walks, Trace* trace) {
  Shape lengths;
  for (const Cut& walk : walks) lengths.push_back(walk.length);
  const std::size_t taken = element_count(lengths);
  if (trace && (taken > job.lanes || trace->lane >= taken)) note_walks(*trace, walks, nullptr);
  if (taken > job.lanes) return FaultEffect::suffers(Misbehaviour::writes_past_output);

  const Tensor& x = job.x;
  Tensor y(x.type(), kernel.reshape ? kernel.reshape(job) : job.slice.shape, x.quantization);
  if (y.quantization) y.quantization->axis.reset();
  std::vector<std::size_t> unwritten;
  for_each_index(lengths, [&](std::size_t lane, const Index& steps) {
    if (kernel.skips && kernel.skips(job, lane)) {
      unwritten.push_back(lane);
      return;
    }
    std::size_t source = address(walks, steps, x.shape());
    if (kernel.reads) source = kernel.reads(job, lane, source);
    if (source >= x.size()) source %= x.size();
    y.set_bits(lane, kernel.copies ? kernel.copies(x.bits(source)) : x.bits(source));
    if (!trace_of(trace, lane)) return;
    note_walks(*trace, walks, &steps);
    trace->note("source element", source, "");
    trace->note("y", y.describe_lane(lane), "");
  });
  for (std::size_t lane = taken; lane < job.lanes; ++lane) unwritten.push_back(lane);
  return FaultEffect::gives(std::move(y), std::move(unwritten));
}

std::optional<FaultEffect> run(const Kernel& kernel, const Case& valid, Trace* trace) {
  const Job job(valid);
  if (kernel.applies && !kernel.applies(job)) return std::nullopt;
  if (kernel.misbehaviour != Misbehaviour::none) return FaultEffect::suffers(kernel.misbehaviour);
  const std::optional<Walks> walks = walks_of(kernel, job);
  if (!walks) return FaultEffect::suffers(Misbehaviour::rejects);
  const bool copies_rightly = !kernel.reshape && !kernel.reads && !kernel.copies && !kernel.skips;
  if (copies_rightly && std::ranges::equal(*walks, job.slice.cuts, is_same_walk))
    return std::nullopt;
  return copy(kernel, job, *walks, trace);
}

}  // namespace

Cut Axis::between(std::int64_t start, std::int64_t stop) const {
  return {start, entry.stride, range_length(start, stop, entry.stride)};
}

Cut Axis::resolved(const Entry& other) const {
  const Range<std::int64_t> taken = resolve_range(extent, other.begin, other.end, other.stride,
                                                  other.begin_masked, other.end_masked, offset);
  return {taken.start, other.stride, taken.length};
}

std::int64_t Axis::stop() const {
  return resolve_range(extent, entry.begin, entry.end, entry.stride, entry.begin_masked,
                       entry.end_masked, offset)
      .stop;
}

Job::Job(const Case& valid)
    : test(valid), x(*valid.inputs[0]), slice(slice_of(valid)), lanes(element_count(slice.shape)) {
  if (lanes == 0 || slice.cuts.empty()) return;
  row = slice.cuts.back().length;
  row_stride = slice.cuts.back().stride;
}

Axis Job::axis(std::size_t position) const {
  const Cut& walk = slice.cuts[position];
  return {slice.entries[*walk.entry], x.shape()[position], walk,
          test.attributes.get<bool>("offset")};
}

bool Job::any_range(bool (*holds)(const Axis& axis)) const {
  return any_indexed_axis(slice, [&](const Entry& entry, const Cut&, std::size_t position) {
    return entry.kind == Entry::Kind::range && holds(axis(position));
  });
}

Fault make_fault(std::string name, std::string summary, const Kernel& kernel, WrongWhen when) {
  return {std::move(name), std::move(summary),
          [kernel](const Case& valid, Trace* trace) { return run(kernel, valid, trace); }, when};
}

}  // namespace assay::tfl::strided_slice
