#include "reference/model/lookup_tables.h"

#include <cstring>

#include "reference/core/error.h"
#include "reference/core/text.h"
#include "reference/model/flat_table.h"

namespace assay {
namespace {

namespace of_compression {
enum { version, subgraphs };
}
namespace of_compressed_subgraph {
enum { tensors };
}
namespace of_compressed_tensor {
enum { tensor, values, index_bits };
}

constexpr std::uint32_t kCompressionVersion = 1;
constexpr int kMostIndexBits = 7;

std::size_t index_at(std::string_view packed, std::size_t position, int bits) {
  std::size_t index = 0;
  for (std::size_t bit = position * bits; bit < (position + 1) * bits; ++bit)
    index = index << 1 | (static_cast<std::uint8_t>(packed[bit / 8]) >> (7 - bit % 8) & 1);
  return index;
}

LookupTables read_subgraph(const FlatTable& subgraph, std::span<const std::string_view> buffers) {
  LookupTables tables;
  for (const FlatTable& entry :
       subgraph.tables(of_compressed_subgraph::tensors, "compressed tensor")) {
    const auto tensor = entry.scalar<std::int32_t>(of_compressed_tensor::tensor);
    const auto values = entry.scalar<std::uint32_t>(of_compressed_tensor::values);
    const int bits = entry.scalar<std::uint8_t>(of_compressed_tensor::index_bits);
    const std::string name = text("tensor ", tensor);
    if (bits < 1 || bits > kMostIndexBits)
      throw Error(text("is damaged: ", name, " has indices of ", bits, " bits, not 1 to 7"));
    if (values >= buffers.size())
      throw Error(text("is damaged: the values of ", name, " are in buffer ", values, ", of ",
                       buffers.size()));
    if (!tables.emplace(tensor, LookupTable{name, bits, buffers[values]}).second)
      throw Error(text("is damaged: ", name, " is compressed twice"));
  }
  return tables;
}

}  // namespace

void LookupTable::expand(std::string_view indices, std::size_t lane_bytes,
                         std::span<std::uint8_t> lanes) const {
  const std::size_t entries = values.size() / lane_bytes / channels;
  for (std::size_t lane = 0; lane < lanes.size() / lane_bytes; ++lane) {
    const std::size_t index = index_at(indices, lane, index_bits);
    if (index >= entries) {
      throw Error(text("is damaged: element ", lane, " of ", tensor_name, " has the index ", index,
                       ", but its table has ", entries, " values"));
    }
    const std::size_t channel = lane / lanes_in_a_run % channels;
    std::memcpy(&lanes[lane * lane_bytes], &values[(channel * entries + index) * lane_bytes],
                lane_bytes);
  }
}

std::vector<LookupTables> read_lookup_tables(std::string_view metadata,
                                             std::span<const std::string_view> buffers) {
  const std::string aligned(metadata);
  const FlatTable root = FlatTable::root(aligned, "the compression metadata");
  if (const auto version = root.scalar(of_compression::version, kCompressionVersion);
      version > kCompressionVersion)
    throw Error(text("has compression metadata of version ", version, ", and assay reads ",
                     kCompressionVersion));
  std::vector<LookupTables> all;
  for (const FlatTable& subgraph : root.tables(of_compression::subgraphs, "compressed subgraph"))
    all.push_back(read_subgraph(subgraph, buffers));
  return all;
}

}  // namespace assay
