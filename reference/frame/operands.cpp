#include "reference/frame/operands.h"

#include "reference/frame/op.h"

namespace assay::frame {

MaybeQuantized quantization_of(const Case& test, const Output& output) {
  MaybeQuantized own;
  if (output.position < test.outputs.size()) own = test.outputs[output.position].quantization;
  if (output.derive_quantization) own = output.derive_quantization(test, own);
  if (own && own->scales.size() == 1) own->axis.reset();
  return own;
}

QuantParams output_of(const Case& test, std::size_t position) {
  const Output output = op_of(test).output(position);
  if (output.derive_quantization) return per_tensor(quantization_of(test, output));
  return position < test.outputs.size() ? per_tensor(test.outputs[position].quantization)
                                        : QuantParams{};
}

MaybeQuantized declared_or_inherited(const Case& test, const MaybeQuantized& declared) {
  return declared ? declared : test.inputs[op_of(test).data]->quantization;
}

std::size_t scale_stride(const Quantization& quantization, const Shape& shape) {
  if (quantization.scales.size() == 1) return 1;
  return std::max<std::size_t>(element_count({shape.begin() + *quantization.axis + 1, shape.end()}),
                               1);
}

QuantParams at_lane(const Quantization& quantization, const Shape& shape, std::size_t lane) {
  const std::size_t index = lane / scale_stride(quantization, shape) % quantization.scales.size();
  return {quantization.scales[index], quantization.zero_points[index]};
}

}  // namespace assay::frame
