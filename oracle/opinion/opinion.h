// Second opinions speak plain data, so that neither they nor the backends built on them need
// anything from reference/.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace assay::opinion {

using Shape = std::vector<std::int64_t>;

struct Operand {
  std::string type;  // as MLIR spells it: "i8", "ui8", "f32"
  std::size_t element_size = 0;
  Shape shape;
  std::vector<float> scales;  // none, one, or one for each index of an axis
  std::vector<std::int32_t> zero_points;
  // Row-major, and aligned to element_size. An i1 or i4 has a byte to itself, and is its low bits.
  const void* data = nullptr;
  int axis = -1;  // of per-axis scales
  bool constant = false;
};

enum class Finding { computed, rejected, undefined, beyond_limits };

struct Output {
  Shape shape;
  std::vector<std::uint8_t> data;  // row-major
};

struct Opinion {
  Finding finding = Finding::computed;
  std::string why;  // unless computed
  std::vector<Output> outputs;
};

inline Opinion computed(Output only) {
  Opinion opinion;
  opinion.outputs.push_back(std::move(only));
  return opinion;
}

}  // namespace assay::opinion
