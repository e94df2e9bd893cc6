#include "vectors/export/npy.h"

#include "reference/core/text.h"

namespace assay {
namespace {

char kind_of(ElementType type) {
  const std::string name = type.name();
  if (type == kI1) return 'b';
  if (name == "f16" || name == "f32" || name == "f64") return 'f';
  if (type.bytes() > sizeof(std::uint64_t)) return 'V';
  const bool fills_its_bytes = static_cast<std::size_t>(type.width()) == 8 * type.bytes();
  return !type.is_float() && type.is_signed() && fills_its_bytes ? 'i' : 'u';
}

}  // namespace

std::string to_npy(const Tensor& tensor) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kPreamble = 10;
  std::string header = std::string("{'descr': '<") + kind_of(tensor.type());
  header += text(tensor.type().bytes(), "', 'fortran_order': False, 'shape': (");
  for (const std::int64_t extent : tensor.shape()) header += text(extent, ", ");
  header += ")}";
  header.append(kAlignment - 1 - (kPreamble + header.size()) % kAlignment, ' ').push_back('\n');

  std::string file = "\x93NUMPY";
  file += {1, 0, static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
  return file.append(header).append(tensor.bytes().begin(), tensor.bytes().end());
}

}  // namespace assay
