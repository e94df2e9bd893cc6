// TFLite Micro's compression. A tensor's buffer holds indices of 1 to 7 bits, packed from each
// byte's highest bit on, into a table of values. A tensor with several scales has a table for each.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct LookupTable {
  // Throws Error if an index is past the end of its table.
  void expand(std::string_view indices, std::size_t lane_bytes,
              std::span<std::uint8_t> lanes) const;

  std::string tensor_name;
  int index_bits;
  std::string_view values;
  std::size_t channels = 1;
  std::size_t lanes_in_a_run = 1;  // neighbours that have the same channel
};

// By the index of their tensor.
using LookupTables = std::map<std::int32_t, LookupTable>;

// For each subgraph that the metadata covers. Throws Error if it is damaged, or of a later version.
std::vector<LookupTables> read_lookup_tables(std::string_view metadata,
                                             std::span<const std::string_view> buffers);

}  // namespace assay
