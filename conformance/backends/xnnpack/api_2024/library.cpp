// XNNPACK of November 2024, as in Debian 13: one function for all elementwise ops, and shapes in a
// step of their own.
#include "conformance/backends/xnnpack/library.h"

#include "conformance/backends/xnnpack/calling.h"

namespace assay::xnnpack {
namespace {

void require_reshaped(xnn_status status) {
  adapter::require(status == xnn_status_success, "reshaping the operator failed");
}

struct Elements {
  xnn_datatype type;
  Scale scale = {};
};

xnn_quantization_params parameters_of(Scale scale) {
  return {.zero_point = scale.zero, .scale = scale.step};
}

adapter::Kernel unary(xnn_unary_operator kind, const xnn_unary_params* parameters,
                      std::size_t count, Elements x, Elements y) {
  const xnn_quantization_params from = parameters_of(x.scale);
  const xnn_quantization_params to = parameters_of(y.scale);
  const Owner op =
      create(xnn_create_unary_elementwise_nc, kind, x.type, y.type, parameters, &from, &to, 0U);
  require_reshaped(xnn_reshape_unary_elementwise_nc(op.get(), count, 1, 1, 1, nullptr));
  return kernel_for<void>(
      op, [=](auto at) { return xnn_setup_unary_elementwise_nc(op.get(), at.a, at.y); });
}

std::pair<xnn_binary_operator, xnn_datatype> operator_and_type(Binary::Kind kind) {
  switch (kind) {
    case Binary::Kind::add_i8: return {xnn_binary_add, xnn_datatype_qint8};
    case Binary::Kind::multiply_i8: return {xnn_binary_multiply, xnn_datatype_qint8};
    case Binary::Kind::subtract_i8: return {xnn_binary_subtract, xnn_datatype_qint8};
    case Binary::Kind::subtract_ui8: return {xnn_binary_subtract, xnn_datatype_quint8};
    case Binary::Kind::subtract_f32: break;
  }
  return {xnn_binary_subtract, xnn_datatype_fp32};
}

// These operators have no bounds, so the library's own graph API puts a clamp after them.
adapter::Kernel clamped(adapter::Kernel first, const Binary& binary, xnn_datatype type) {
  if (std::isinf(binary.bounds.low) && std::isinf(binary.bounds.high)) return first;
  const xnn_unary_params bounds{.clamp = {binary.bounds.low, binary.bounds.high}};
  const Elements y{type, binary.y};
  const std::size_t bytes = binary.results * (type == xnn_datatype_fp32 ? sizeof(float) : 1);
  return
      [first = std::move(first), clamp = unary(xnn_unary_clamp, &bounds, binary.results, y, y),
       between = std::vector<std::byte>(bytes + over_read())](const adapter::Buffers& at) mutable {
        first({at.a, at.b, between.data()});
        clamp({between.data(), nullptr, at.y});
      };
}

template <typename Reshape, typename SetUp>
adapter::Kernel convolving(const Owner& op, Reshape reshape, SetUp set_up,
                           const adapter::Window& window) {
  std::size_t size = 0;
  std::size_t alignment = 1;
  require_reshaped(reshape(op.get(), window.batch, window.rows.size, window.columns.size, &size,
                           &alignment, nullptr, nullptr, nullptr));
  const auto memory = std::make_shared<std::vector<std::byte>>(size + alignment + over_read());
  return kernel_for<std::int8_t>(op, [=](auto at) {
    void* workspace = memory->data();
    std::size_t room = memory->size();
    return set_up(op.get(), std::align(alignment, size, workspace, room), at.a, at.y);
  });
}

}  // namespace

bool initialize() { return xnn_initialize(nullptr) == xnn_status_success; }

std::size_t over_read() { return XNN_EXTRA_BYTES; }

adapter::Kernel binary_kernel(const Binary& binary) {
  const auto [kind, type] = operator_and_type(binary.kind);
  const xnn_quantization_params a = parameters_of(binary.a.scale);
  const xnn_quantization_params b = parameters_of(binary.b.scale);
  const xnn_quantization_params y = parameters_of(binary.y);
  const Owner op = create(xnn_create_binary_elementwise_nd, kind, type, &a, &b, &y, 0U);
  require_reshaped(xnn_reshape_binary_elementwise_nd(op.get(), binary.a.shape.size(),
                                                     binary.a.shape.data(), binary.b.shape.size(),
                                                     binary.b.shape.data(), nullptr));
  const auto set_up = [=](auto at) {
    return xnn_setup_binary_elementwise_nd(op.get(), at.a, at.b, at.y);
  };
  return clamped(kernel_for<void>(op, set_up), binary, type);
}

adapter::Kernel convolution_kernel(const WeightedSum& sum, const Image& image, Groups groups) {
  const std::span<const float> scales = sum.weight_scales;
  if (scales.size() > 1) {
    return convolving(create_convolution(xnn_create_convolution2d_nhwc_qs8_qc8w, scales.data(), sum,
                                         image, groups, nullptr, nullptr),
                      xnn_reshape_convolution2d_nhwc_qs8_qc8w,
                      xnn_setup_convolution2d_nhwc_qs8_qc8w, image.window);
  }
  return convolving(create_convolution(xnn_create_convolution2d_nhwc_qs8, scales[0], sum, image,
                                       groups, nullptr, nullptr),
                    xnn_reshape_convolution2d_nhwc_qs8, xnn_setup_convolution2d_nhwc_qs8,
                    image.window);
}

adapter::Kernel fully_connected_kernel(const WeightedSum& sum, std::size_t rows,
                                       std::size_t depth) {
  const Owner op =
      create_fully_connected(xnn_create_fully_connected_nc_qs8, sum, depth, nullptr, nullptr);
  require_reshaped(xnn_reshape_fully_connected_nc_qs8(op.get(), rows, nullptr));
  return kernel_for<std::int8_t>(
      op, [=](auto at) { return xnn_setup_fully_connected_nc_qs8(op.get(), at.a, at.y); });
}

adapter::Kernel max_pool_kernel(const Image& image, Scale x, Bounds bounds) {
  const adapter::Window& window = image.window;
  const Owner op =
      create(xnn_create_max_pooling2d_nhwc_s8, 0U, 0U, 0U, 0U, u32(window.rows.taps),
             u32(window.columns.taps), u32(window.rows.stride), u32(window.columns.stride), 1U, 1U,
             bound_i8(bounds.low, x), bound_i8(bounds.high, x), padding_flag(image));
  require_reshaped(xnn_reshape_max_pooling2d_nhwc_s8(
      op.get(), window.batch, window.rows.size, window.columns.size, window.channels,
      window.channels, window.channels, nullptr, nullptr, nullptr));
  return kernel_for<std::int8_t>(
      op, [=](auto at) { return xnn_setup_max_pooling2d_nhwc_s8(op.get(), at.a, at.y); });
}

adapter::Kernel quantize_kernel(std::size_t count, Scale y) {
  return unary(xnn_unary_convert, nullptr, count, {xnn_datatype_fp32}, {xnn_datatype_qint8, y});
}

adapter::Kernel dequantize_kernel(std::size_t count, Scale x) {
  return unary(xnn_unary_convert, nullptr, count, {xnn_datatype_qint8, x}, {xnn_datatype_fp32});
}

}  // namespace assay::xnnpack
