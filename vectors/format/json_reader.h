// Reads a stream of JSON objects, one at a time.
//
// nlohmann json does the parsing, but its tree would round every number to a double, lose the sign
// of -0 and forget lines. So its events fill a flat tree that keeps all three.
#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{64} << 30;
inline constexpr std::size_t kMaxObjectBytes = std::size_t{128} << 20;
inline constexpr std::size_t kMaxJsonDepth = 32;

enum class JsonKind : std::uint8_t {
  null,
  boolean,
  natural,   // an integer without a sign that fits 64 bits
  negative,  // an integer with a minus that fits 64 bits
  number,    // any other, kept as text; also NaN, Infinity and -Infinity
  string,
  array,
  object,
};

struct JsonTree {
  struct Node {
    std::uint64_t payload;  // a magnitude, a count of children, or a span of `texts`
    std::uint32_t line;
    std::uint32_t end : 28;  // the node after this one's last descendant
    std::uint32_t kind : 4;
  };

  std::string file;
  std::vector<Node> nodes;  // in document order; an object's children are key, value, key, ...
  std::string texts;
};

// A view of one value. Each accessor throws Error, with file and line, if the value is not what it
// wants; `what` names the value in that message.
class Json {
 public:
  Json(const JsonTree& tree, std::uint32_t node) : tree_(&tree), node_(node) {}

  JsonKind kind() const { return static_cast<JsonKind>(node().kind); }
  bool is(JsonKind wanted) const { return kind() == wanted; }
  std::uint32_t line() const { return node().line; }
  std::string place() const;
  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail_wanting(std::string_view what, std::string_view wanted) const;

  bool boolean(std::string_view what) const;
  __int128 integer(std::string_view what, __int128 min, __int128 max) const;
  std::string_view string(std::string_view what) const;
  std::string number_text(std::string_view what) const;  // of a number, or a string such as "inf"

  std::size_t size(std::string_view what) const;  // of an array
  void limit_size(std::string_view what, std::size_t most) const;
  template <typename Visit>
  void for_each(std::string_view what, Visit visit) const {
    std::uint32_t child = node_ + 1;
    for (std::size_t left = size(what); left > 0; --left, child = tree_->nodes[child].end) {
      visit(Json(*tree_, child));
    }
  }

  // Keys match in any letter case; one that occurs twice is an error.
  std::optional<Json> find(std::string_view key) const;
  Json at(std::string_view key) const;
  std::vector<std::string_view> keys() const;
  std::vector<std::pair<std::string_view, Json>> members() const;
  void allow_only(std::string_view what, const std::vector<std::string_view>& keys) const;

 private:
  const JsonTree::Node& node() const { return tree_->nodes[node_]; }
  std::string_view text() const;
  std::string shown() const;
  template <typename Visit>
  void for_each_member(Visit visit) const;

  const JsonTree* tree_;
  std::uint32_t node_;
};

// For a file of which every object stays in memory.
inline constexpr std::uint64_t kMaxListFileBytes = std::uint64_t{256} << 20;

// Objects may be spread over lines or separated by blank ones.
class JsonReader {
 public:
  struct Position {
    std::uint64_t offset = 0;
    std::uint32_t line = 1;
  };

  // "-" is standard input.
  explicit JsonReader(const std::string& path, std::uint64_t most_bytes = kMaxFileBytes);
  JsonReader(std::unique_ptr<std::istream> input, std::string name);

  // The view lasts until the next call.
  std::optional<Json> next(std::size_t most_bytes = kMaxObjectBytes);

  Position position() const { return position_; }
  void seek(Position position);

 private:
  std::unique_ptr<std::istream> input_;
  std::uint64_t most_file_bytes_ = kMaxFileBytes;
  Position position_;
  JsonTree tree_;
};

}  // namespace assay
