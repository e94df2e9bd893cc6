#include "reference/core/case.h"

#include "reference/core/op.h"

namespace assay {

Case::Case(const OpDescriptor& descriptor) : op(&descriptor), attributes(descriptor.attributes) {}

const Tensor* Case::data() const { return input(op->data); }

std::size_t Case::output_count() const { return op->output_count ? op->output_count(*this) : 1; }

std::string Case::type_name() const {
  if (op->type_of) return op->type_of(*this);
  return data() ? data()->type().name() : "none";
}

std::size_t Case::input_lanes() const {
  std::size_t lanes = 0;
  for (const std::optional<Tensor>& input : inputs) lanes += input ? input->size() : 0;
  return lanes;
}

std::size_t Golden::lanes() const {
  std::size_t count = test.input_lanes();
  for (const Case& earlier : test.earlier) count += earlier.input_lanes();
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&expected)) {
    for (const ExpectedTensor& output : *outputs) count += output.tensor().size();
  }
  return count;
}

}  // namespace assay
