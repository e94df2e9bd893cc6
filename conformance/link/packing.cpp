#include "conformance/link/packing.h"

#include <algorithm>

namespace assay {

bool is_opt_in(const OpDescriptor& op, std::string_view type) {
  return std::ranges::count(op.opt_in_types, type) > 0;
}

bool is_packed(const Case& test, std::size_t input) {
  const Tensor* tensor = test.input(input);
  return tensor && tensor->type() == kI4 && is_opt_in(*test.op, test.type_name());
}

std::string packed_bytes(const Tensor& int4) {
  std::string bytes((int4.size() + 1) / 2, '\0');
  for (std::size_t lane = 0; lane < int4.size(); ++lane)
    bytes[lane / 2] = static_cast<char>(bytes[lane / 2] | int4.bytes()[lane] << lane % 2 * 4);
  return bytes;
}

}  // namespace assay
