// Wrong ways to unpack an input that has two elements in a byte, the first in the low half.
#include <algorithm>

#include "vectors/derived/faults/faults.h"

namespace assay::derived {
namespace {

// What a kernel takes an element for. It fits i8.
using Unpack = std::int64_t (*)(const Tensor& w, std::size_t lane);

// What lies past the end counts as 0.
std::int64_t nibble(const Tensor& w, std::size_t lane) {
  return lane < w.size() ? w.integer(lane) : 0;
}

std::int64_t with_rows_on_bytes(const Tensor& w, std::size_t lane) {
  const std::size_t row = w.shape().back();
  return nibble(w, lane + lane / row * (row % 2));
}

// The op's i8 form then does the sums.
Fault unpacking(const OpDescriptor& op, std::string_view slip, std::string summary, Unpack unpack) {
  return misreading(op, slip, std::move(summary), [=](Case& test) {
    for (std::optional<Tensor>& w : test.inputs) {
      if (!w || w->type() != kI4) continue;
      Tensor bytes(kI8, w->shape(), w->quantization);
      for (std::size_t lane = 0; lane < bytes.size(); ++lane)
        bytes.set_integer(lane, unpack(*w, lane));
      w = std::move(bytes);
    }
  });
}

}  // namespace

Faults packing_faults(const OpDescriptor& op) {
  return {unpacking(op, "swapped-nibbles", "the high half of a byte of int4 weights is read first",
                    [](const Tensor& w, std::size_t lane) { return nibble(w, lane ^ 1U); }),
          unpacking(op, "unsigned-nibbles", "int4 weights are not sign-extended",
                    [](const Tensor& w, std::size_t lane) { return nibble(w, lane) & 15; }),
          unpacking(op, "unsigned-low-nibble", "the low half of a byte is not sign-extended",
                    [](const Tensor& w, std::size_t lane) {
                      return lane % 2 == 0 ? nibble(w, lane) & 15 : nibble(w, lane);
                    }),
          unpacking(op, "rows-on-bytes", "each row of int4 weights is taken to start on a byte",
                    with_rows_on_bytes),
          unpacking(op, "lost-nibble", "the last of an odd number of int4 weights is taken for 0",
                    [](const Tensor& w, std::size_t lane) {
                      return lane < w.size() / 2 * 2 ? nibble(w, lane) : 0;
                    }),
          unpacking(op, "symmetric-nibbles", "an int4 weight of -8 counts as -7",
                    [](const Tensor& w, std::size_t lane) {
                      return std::max<std::int64_t>(nibble(w, lane), -7);
                    }),
          unpacking(op, "packed-as-i8", "each byte of int4 weights is taken for one i8 weight",
                    [](const Tensor& w, std::size_t lane) {
                      return 16 * nibble(w, 2 * lane + 1) + (nibble(w, 2 * lane) & 15);
                    })};
}

}  // namespace assay::derived
