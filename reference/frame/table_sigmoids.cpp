#include "reference/frame/table_sigmoids.h"

#include "reference/numeric/sigmoid_table.h"

namespace assay::frame {
namespace {

Word table_step(Steps steps, std::string_view name, Word x) {
  return steps == Steps::named ? step(name, x) : x;
}

// There are 2^bits steps between two entries. `limit` stands for all from the last entry on.
Word interpolated(Word s, int bits, std::int64_t limit, Steps steps) {
  const Word i = magnitude(s) >> bits;
  const Word below = table_step(steps, "below", lookup(kSigmoidTable, i));
  const Word above = table_step(steps, "above", lookup(kSigmoidTable, i + 1));
  const Word between = (1 << bits) * below + (magnitude(s) & ((1 << bits) - 1)) * (above - below);
  return table_step(steps, "P", select(i < 255, between, limit));
}

Word in_15_bits(Word fine, int extra_bits, Steps steps) {
  return table_step(steps, "p", called("", "output", shift_half_up(fine, extra_bits)));
}

}  // namespace

Word logistic_from_table(Word s, Steps steps) {
  const Word p = in_15_bits(interpolated(s, 9, 32767 << 10, steps), 10, steps);
  return select(s < 0, 32768 - p, p);
}

// tanh(v) is 2 logistic(2v) - 1.
Word tanh_from_table(Word s, Steps steps) {
  const Word p = in_15_bits(interpolated(s, 8, 65535 << 8, steps) - (1 << 23), 8, steps);
  return select(s < 0, -p, p);
}

}  // namespace assay::frame
