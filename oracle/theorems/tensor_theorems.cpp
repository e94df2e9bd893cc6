// What the tensor ops rest on, proved of the templates that compute them.
#include "oracle/theorems/symbolic_word.h"
#include "reference/patterns/slice_axis.h"

namespace assay::smt {
namespace {

using W = Symbolic;

W int32(Argument& p, const char* name) { return W(p.between(name, INT32_MIN, INT32_MAX)); }

void slice_stays_in_bounds(Argument& p) {
  using namespace slicing;
  W::argument = &p;
  const W extent(p.between("extent", 0, INT32_MAX));
  const W begin = int32(p, "begin");
  const W end = int32(p, "end");
  const W stride = int32(p, "stride");
  const z3::expr j = p.integer("j");
  const z3::expr offset = p.context().bool_const("offset");
  const z3::expr begin_masked = p.context().bool_const("begin_masked");
  const z3::expr end_masked = p.context().bool_const("end_masked");
  p.given(stride.term != 0);
  const Range<W> range =
      resolve_range(extent, begin, end, stride, begin_masked, end_masked, offset);
  p.given(z3::implies(offset, offset_is_defined(range.stop, extent, stride)));
  p.given(0 <= j && j < range.length.term + p.slip());

  const z3::expr size = z3::ite(stride.term > 0, stride.term, -stride.term);
  p.claim(j * size >= 0 && (range.length.term + p.slip() - 1 - j) * size >= 0);
  const z3::expr index = range.start.term + j * stride.term;
  p.claim(0 <= index && index < extent.term);
}

// The merged loop counts k through 0 to m * n - 1, and each k is one turn (i, j) of the two loops.
void merged_axes_keep_addresses(Argument& p) {
  const auto m = p.positive("m");
  const auto n = p.positive("n");
  const auto step = p.integer("step");
  const auto k = p.between("k", p.number(0), m * n - 1);
  const auto i = p.quotient("i", k, n);
  const auto j = k - i * n;
  p.claim(0 <= i && i < m && 0 <= j && j < n);
  p.claim(i * (n * step + p.slip()) + j * step == k * step);
}

}  // namespace

std::vector<Theorem> tensor_theorems() {
  return {
      {"T1",
       "a range of a valid slice stays in its axis, for any extent and int32 begin, end and stride",
       slice_stays_in_bounds},
      {"T2",
       "two loops merge into one with the same addresses if the outer step is the inner count "
       "times its step",
       merged_axes_keep_addresses}};
}

}  // namespace assay::smt
