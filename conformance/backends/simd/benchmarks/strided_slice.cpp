#include <array>
#include <cstring>
#include <unsupported/Eigen/CXX11/Tensor>

#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/ops/tfl/strided_slice/slice.h"

namespace assay::simd {
namespace {

using Axes = std::array<SlicedAxis, 3>;
using Sizes = Eigen::DSizes<Eigen::Index, 3>;

template <typename Field>
Sizes sizes(const Axes& axes, Field field) {
  return Sizes(std::invoke(field, axes[0]), std::invoke(field, axes[1]),
               std::invoke(field, axes[2]));
}

// Eigen at its best: `slice` where all strides are 1.
template <typename T>
void eigen_slice(const Axes& axes, void* x, void* y) {
  using Map = Eigen::TensorMap<Eigen::Tensor<T, 3, Eigen::RowMajor>>;
  const Map input(static_cast<T*>(x), sizes(axes, &SlicedAxis::extent));
  Map output(static_cast<T*>(y), sizes(axes, &SlicedAxis::count));
  const Sizes first = sizes(axes, &SlicedAxis::first);
  if (axes[0].stride == 1 && axes[1].stride == 1 && axes[2].stride == 1) {
    output = input.slice(first, sizes(axes, &SlicedAxis::count));
  } else {
    const Sizes stop =
        sizes(axes, [](const SlicedAxis& axis) { return axis.first + axis.count * axis.stride; });
    output = input.stridedSlice(first, stop, sizes(axes, &SlicedAxis::stride));
  }
}

enum class Peer { memcpy, eigen };

template <typename T>
Contest contest(const std::string& name, Peer peer, const Axes& axes) {
  const auto elements = static_cast<std::size_t>(sizes(axes, &SlicedAxis::count).TotalSize());
  const auto x = random_buffer(sizes(axes, &SlicedAxis::extent).TotalSize() * sizeof(T));
  const auto y = random_buffer(elements * sizeof(T));
  const auto check = random_buffer(elements * sizeof(T));
  const auto ours = [=] { copy_slice(axes, sizeof(T), x.get(), y.get()); };
  ours();
  eigen_slice<T>(axes, x.get(), check.get());
  if (std::memcmp(y.get(), check.get(), elements * sizeof(T)) != 0) stop_for_different_work(name);
  if (peer == Peer::eigen) {
    return {"slice/" + name, "Eigen", 1,
            elements,        ours,    [=] { eigen_slice<T>(axes, x.get(), y.get()); }};
  }
  // One call, for as many bytes.
  return {"slice/" + name, "memcpy", 0.9,
          elements,        ours,     [=] { std::memcpy(y.get(), x.get(), elements * sizeof(T)); }};
}

constexpr SlicedAxis whole(std::int64_t extent) { return {extent, 0, 1, extent}; }

}  // namespace

std::vector<Contest> slice_contests() {
  using std::int8_t;
  return {
      contest<int8_t>("i8/crop-rows-of-3k", Peer::memcpy,
                      {{{112, 8, 1, 96}, {112, 8, 1, 96}, whole(32)}}),
      contest<float>("f32/crop-rows-of-12k", Peer::memcpy,
                     {{{56, 4, 1, 48}, {56, 4, 1, 48}, whole(64)}}),
      contest<int8_t>("i8/odd-rows-of-4k", Peer::memcpy,
                      {{whole(1), whole(64), {4200, 3, 1, 4099}}}),
      contest<float>("f32/every-other-row", Peer::memcpy, {{{64, 0, 2, 32}, whole(32), whole(32)}}),
      contest<int8_t>("i8/half-the-channels", Peer::eigen,
                      {{whole(56), whole(56), {32, 16, 1, 16}}}),
      contest<float>("f32/half-the-channels", Peer::eigen,
                     {{whole(28), whole(28), {64, 0, 1, 32}}}),
      contest<int8_t>("i8/one-channel", Peer::eigen, {{whole(128), whole(128), {3, 1, 1, 1}}}),
      contest<int8_t>("i8/downsample-rgb", Peer::eigen,
                      {{{224, 0, 2, 112}, {224, 0, 2, 112}, whole(3)}}),
      contest<int8_t>("i8/rgb-to-bgr", Peer::eigen, {{whole(128), whole(128), {3, 2, -1, 3}}}),
      contest<int8_t>("i8/reverse", Peer::eigen, {{whole(1), whole(256), {256, 255, -1, 256}}}),
      contest<float>("f32/reverse", Peer::eigen, {{whole(1), whole(256), {256, 255, -1, 256}}}),
      contest<int8_t>("i8/stride-2", Peer::eigen, {{whole(1), whole(256), {511, 0, 2, 256}}}),
      contest<float>("f32/stride-3", Peer::eigen, {{whole(1), whole(128), {385, 1, 3, 128}}}),
  };
}

}  // namespace assay::simd
