#include "conformance/link/fields.h"

#include "conformance/kit/src/protocol.h"
#include "reference/core/text.h"

namespace assay {
namespace {

// Of the fields of a message and the numbers of a field, which take far more memory than bytes.
constexpr std::size_t kMostItems = std::size_t{1} << 20;

void put_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  throw Malformed("a number is cut short");
}

std::int64_t take_integer(std::string_view& bytes) {
  const std::uint64_t zigzag = take_varint(bytes);
  return static_cast<std::int64_t>(zigzag >> 1) ^ -static_cast<std::int64_t>(zigzag & 1);
}

}  // namespace

void FieldWriter::bytes(int tag, std::string_view value) {
  message_ += static_cast<char>(tag);
  put_varint(message_, value.size());
  message_ += value;
}

void FieldWriter::integers(int tag, std::span<const std::int64_t> values) {
  std::string encoded;
  for (const std::int64_t value : values) {
    put_varint(encoded, static_cast<std::uint64_t>((value << 1) ^ (value >> 63)));
  }
  bytes(tag, encoded);
}

std::vector<std::int64_t> Field::integers() const {
  std::vector<std::int64_t> values;
  for (std::string_view rest = value; !rest.empty();) {
    if (values.size() == kMostItems)
      throw Malformed(text("field ", tag, " is past the limit of 2^20 numbers"));
    values.push_back(take_integer(rest));
  }
  return values;
}

std::int64_t Field::integer(std::int64_t min, std::int64_t max) const {
  std::string_view rest = value;
  const std::int64_t first = take_integer(rest);
  if (first < min || first > max) {
    throw Malformed(text("field ", tag, " is ", first, ", outside ", min, " to ", max));
  }
  return first;
}

std::vector<Field> read_fields(std::string_view message, int last_known) {
  std::vector<Field> fields;
  while (!message.empty()) {
    const int tag = static_cast<std::uint8_t>(message.front());
    message.remove_prefix(1);
    const std::uint64_t length = take_varint(message);
    if (length > message.size()) throw Malformed(text("field ", tag, " is cut short"));
    if (tag >= ASSAY_ESSENTIAL_TAGS) throw Malformed(text("field ", tag, " needs a newer assay"));
    if (fields.size() == kMostItems) throw Malformed("a message is past the limit of 2^20 fields");
    if (tag <= last_known) fields.push_back({tag, message.substr(0, length)});
    message.remove_prefix(length);
  }
  return fields;
}

}  // namespace assay
