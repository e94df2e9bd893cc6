#include "vectors/format/layer_summary.h"

#include <charconv>

#include "reference/core/op.h"

namespace assay {
namespace {

constexpr std::string_view kFamily = "/layer-";

}  // namespace

std::string layer_case_id(const Case& test, std::size_t layer, std::string_view name) {
  return text(test.op->name, "/", test.type_name(), kFamily, layer, "/", name);
}

bool is_of_a_pass(std::string_view id) {
  id.remove_prefix(id.rfind('/') + 1);
  return id.starts_with("seeded-") || id.starts_with("input-");
}

std::optional<std::size_t> layer_in_id(std::string_view id) {
  const std::size_t start = id.find(kFamily);
  if (start == std::string_view::npos) return std::nullopt;
  id.remove_prefix(start + kFamily.size());
  std::size_t layer = 0;
  if (std::from_chars(id.data(), id.data() + id.size(), layer).ec != std::errc{})
    return std::nullopt;
  return layer;
}

}  // namespace assay
