#include "vectors/format/npy_reader.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

struct Header {
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<Shape> shape;
};

// The little of Python's syntax that a header needs.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view literal) : rest_(literal) {}

  Header parse() {
    Header header;
    require(take("{"));
    while (!take("}")) {
      const std::string_view key = quoted();
      require(take(":"));
      if (key == "descr") {
        if (take("[")) throw Error("holds records, and not numbers");
        header.descr = quoted();
      } else if (key == "fortran_order") {
        header.fortran_order = take("True");
        require(*header.fortran_order || take("False"));
      } else {
        require(key == "shape");
        header.shape = tuple();
      }
      require(take(",") || rest_.starts_with('}'));
    }
    require(header.descr && header.fortran_order && header.shape);
    return header;
  }

 private:
  static void require(bool holds) {
    if (!holds)
      throw Error("is damaged: its header is no dictionary of descr, fortran_order and shape");
  }

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view quoted() {
    const char quote = take("'") ? '\'' : '"';
    require(quote == '\'' || take("\""));
    const std::size_t end = rest_.find(quote);
    require(end != std::string_view::npos);
    const std::string_view word = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return word;
  }

  Shape tuple() {
    Shape shape;
    require(take("("));
    while (!take(")")) {
      std::int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      require(error == std::errc{} && extent >= 0 && shape.size() < kMaxRank);
      rest_.remove_prefix(end - rest_.data());
      shape.push_back(extent);
      take("L");  // as Python 2 wrote it
      require(take(",") || rest_.starts_with(')'));
    }
    return shape;
  }

  std::string_view rest_;
};

// Of such as "<f4".
ElementType type_of(std::string_view descr) {
  const auto is_among = [](char c, std::string_view set) { return std::ranges::count(set, c) > 0; };
  if (descr.size() == 3 && is_among(descr[0], "<>|=") && is_among(descr[2], "1248")) {
    const int width = 8 * (descr[2] - '0');
    if (descr[1] == 'b' && width == 8) return kI1;
    if (descr[1] == 'i') return ElementType::signless(width);
    if (descr[1] == 'u') return ElementType::unsigned_integer(width);
    if (descr[1] == 'f' && width > 8) return *ElementType::named(text("f", width));
  }
  throw Error("its dtype is no boolean, integer or float of up to 64 bits");
}

// Leaves the data in `content`.
std::string_view take_header(std::string_view& content) {
  const auto take = [&](std::size_t size) {
    if (content.size() < size) throw Error("is cut short within its header");
    const std::string_view part = content.substr(0, size);
    content.remove_prefix(size);
    return part;
  };
  if (!content.starts_with(kMagic)) throw Error("is no .npy file: it does not start as one");
  take(kMagic.size());
  const int version = static_cast<std::uint8_t>(take(2)[0]);
  if (version < 1 || version > 3)
    throw Error(text("has .npy version ", version, ", and assay reads 1 to 3"));
  const std::string_view size_bytes = take(version == 1 ? 2 : 4);
  std::uint32_t size = 0;
  std::memcpy(&size, size_bytes.data(), size_bytes.size());
  return take(size);
}

std::size_t column_major_lane(const Index& index, const Shape& shape) {
  std::size_t lane = 0;
  for (std::size_t axis = shape.size(); axis-- > 0;) lane = lane * shape[axis] + index[axis];
  return lane;
}

Tensor parse_npy(std::string_view data) {
  const Header header = HeaderParser(take_header(data)).parse();
  const ElementType type = type_of(*header.descr);
  const Shape& shape = *header.shape;
  const std::size_t size = type.bytes();
  // Checked before anything is allocated, since a shape can lie.
  if (data.size() % size != 0 || data.size() / size != element_count(shape)) {
    throw Error(text("is cut short or damaged: it says ", type.name(), shape, ", but has ",
                     data.size(), " bytes of data"));
  }
  Tensor tensor(type, shape);
  const bool is_big_endian = header.descr->starts_with('>');
  for_each_index(shape, [&](std::size_t lane, const Index& index) {
    const std::size_t from = *header.fortran_order ? column_major_lane(index, shape) : lane;
    Bits bits = 0;
    for (std::size_t i = 0; i < size; ++i)
      bits = bits << 8 |
             static_cast<std::uint8_t>(data[from * size + (is_big_endian ? i : size - 1 - i)]);
    tensor.set_bits(lane, type == kI1 && bits != 0 ? 1 : bits);
  });
  return tensor;
}

}  // namespace

Tensor read_npy(std::string_view content, const std::string& file) {
  try {
    return parse_npy(content);
  } catch (const Error& error) {
    throw Error(text(file, ": ", error.what()));
  }
}

}  // namespace assay
