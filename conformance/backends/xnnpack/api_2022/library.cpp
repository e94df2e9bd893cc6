// XNNPACK of February 2022, as in Debian 12: functions for each op and type, and shapes at set-up.
#include "conformance/backends/xnnpack/library.h"

#include "conformance/backends/xnnpack/calling.h"

namespace assay::xnnpack {
namespace {

template <typename Lane, typename SetUp>
adapter::Kernel broadcasting(const Owner& op, SetUp set_up, const Binary& binary) {
  return kernel_for<Lane>(op, [=, a = binary.a.shape, b = binary.b.shape](auto at) {
    return set_up(op.get(), a.size(), a.data(), b.size(), b.data(), at.a, at.b, at.y, nullptr);
  });
}

template <typename Lane, typename Create, typename SetUp>
adapter::Kernel quantized_binary(Create function, SetUp set_up, const Binary& binary) {
  const auto zero = [](Scale scale) { return static_cast<Lane>(scale.zero); };
  const Owner op = create(function, zero(binary.a.scale), binary.a.scale.step, zero(binary.b.scale),
                          binary.b.scale.step, zero(binary.y), binary.y.step,
                          Bounds::quantized<Lane>(binary.bounds.low, binary.y),
                          Bounds::quantized<Lane>(binary.bounds.high, binary.y), 0U);
  return broadcasting<Lane>(op, set_up, binary);
}

template <typename From, typename To, typename SetUp, typename... Sizes>
adapter::Kernel with_one_input(const Owner& op, SetUp set_up, Sizes... sizes) {
  return kernel_for<From, To>(
      op, [=](auto at) { return set_up(op.get(), sizes..., at.a, at.y, nullptr); });
}

template <typename SetUp>
adapter::Kernel on_image(const Owner& op, SetUp set_up, const adapter::Window& window) {
  return with_one_input<std::int8_t, std::int8_t>(op, set_up, window.batch, window.rows.size,
                                                  window.columns.size);
}

}  // namespace

bool initialize() { return xnn_initialize(nullptr) == xnn_status_success; }

std::size_t over_read() { return XNN_EXTRA_BYTES; }

adapter::Kernel binary_kernel(const Binary& binary) {
  switch (binary.kind) {
    case Binary::Kind::add_i8:
      return quantized_binary<std::int8_t>(xnn_create_add_nd_qs8, xnn_setup_add_nd_qs8, binary);
    case Binary::Kind::multiply_i8:
      return quantized_binary<std::int8_t>(xnn_create_multiply_nd_qs8, xnn_setup_multiply_nd_qs8,
                                           binary);
    case Binary::Kind::subtract_i8:
      return quantized_binary<std::int8_t>(xnn_create_subtract_nd_qs8, xnn_setup_subtract_nd_qs8,
                                           binary);
    case Binary::Kind::subtract_ui8:
      return quantized_binary<std::uint8_t>(xnn_create_subtract_nd_qu8, xnn_setup_subtract_nd_qu8,
                                            binary);
    case Binary::Kind::subtract_f32: break;
  }
  const Owner op = create(xnn_create_subtract_nd_f32, binary.bounds.low, binary.bounds.high, 0U);
  return broadcasting<float>(op, xnn_setup_subtract_nd_f32, binary);
}

adapter::Kernel convolution_kernel(const WeightedSum& sum, const Image& image, Groups groups) {
  const std::span<const float> scales = sum.weight_scales;
  if (scales.size() > 1) {
    return on_image(
        create_convolution(xnn_create_convolution2d_nhwc_qc8, scales.data(), sum, image, groups),
        xnn_setup_convolution2d_nhwc_qc8, image.window);
  }
  return on_image(
      create_convolution(xnn_create_convolution2d_nhwc_qs8, scales[0], sum, image, groups),
      xnn_setup_convolution2d_nhwc_qs8, image.window);
}

adapter::Kernel fully_connected_kernel(const WeightedSum& sum, std::size_t rows,
                                       std::size_t depth) {
  const Owner op = create_fully_connected(xnn_create_fully_connected_nc_qs8, sum, depth);
  return with_one_input<std::int8_t, std::int8_t>(op, xnn_setup_fully_connected_nc_qs8, rows);
}

adapter::Kernel max_pool_kernel(const Image& image, Scale x, Bounds bounds) {
  const adapter::Window& window = image.window;
  const Owner op =
      create(xnn_create_max_pooling2d_nhwc_s8, 0U, 0U, 0U, 0U, u32(window.rows.taps),
             u32(window.columns.taps), u32(window.rows.stride), u32(window.columns.stride), 1U, 1U,
             window.channels, window.channels, window.channels, bound_i8(bounds.low, x),
             bound_i8(bounds.high, x), padding_flag(image));
  return on_image(op, xnn_setup_max_pooling2d_nhwc_s8, window);
}

adapter::Kernel quantize_kernel(std::size_t count, Scale y) {
  const Owner op = create(xnn_create_convert_nc_f32_qs8, 1U, 1U, 1U, y.step, zero_i8(y),
                          std::int8_t{INT8_MIN}, std::int8_t{INT8_MAX}, 0U);
  return with_one_input<float, std::int8_t>(op, xnn_setup_convert_nc_f32_qs8, count);
}

adapter::Kernel dequantize_kernel(std::size_t count, Scale x) {
  const Owner op = create(xnn_create_convert_nc_qs8_f32, 1U, 1U, 1U, x.step, zero_i8(x), 0U);
  return with_one_input<std::int8_t, float>(op, xnn_setup_convert_nc_qs8_f32, count);
}

}  // namespace assay::xnnpack
