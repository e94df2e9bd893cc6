#include "vectors/format/json_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "vectors/format/files.h"
#include "vectors/format/json_cursor.h"

namespace assay {
namespace {

// For a word that a program prints, and JSON does not have.
std::string advice_on(std::string_view word) {
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto one) { return same_letters(word, one); });
  };
  if (is_among({"nan", "inf", "infinity"})) return "write NaN, Infinity or -Infinity";
  if (is_among({"'", "True", "False", "None", "np", "array"}))
    return "in Python, write it with json.dumps, and an array as x.ravel().tolist()";
  return "";
}

// The parser's events, under the names that it calls.
class TreeBuilder {
 public:
  TreeBuilder(JsonTree& tree, JsonCursor& cursor, std::size_t most_bytes)
      : tree_(tree), cursor_(cursor), most_bytes_(most_bytes), first_line_(cursor.line()) {}

  bool null() { return add(JsonKind::null, 0); }
  bool boolean(bool value) { return add(JsonKind::boolean, value ? 1 : 0); }
  bool number_unsigned(std::uint64_t value) { return add(JsonKind::natural, value); }
  bool number_integer(std::int64_t value) {
    return add(JsonKind::negative, 0 - static_cast<std::uint64_t>(value));
  }
  bool number_float(double /*rounded*/, const std::string& text) {
    const std::string word = cursor_.take_word();
    if (word.empty()) return add_text(JsonKind::number, text);
    if (text == JsonCursor::kStandIn) return add_text(JsonKind::number, word);
    if (word != "Infinity" || text != fmt::format("-{}", JsonCursor::kStandIn))
      fail(fmt::format("not valid JSON in UTF-8: {}", advice_on(word)));
    return add_text(JsonKind::number, "-Infinity");
  }
  bool string(const std::string& text) { return add_text(JsonKind::string, text); }
  bool key(const std::string& text) { return string(text); }
  static bool binary(const nlohmann::json::binary_t& /*never in text*/) { return false; }
  bool start_object(std::size_t /*unknown size*/) { return open(JsonKind::object); }
  bool start_array(std::size_t /*unknown size*/) { return open(JsonKind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(std::size_t /*offset*/, const std::string& token,
                   const nlohmann::json::exception& error) const {
    constexpr int kNumberOverflow = 406;
    if (cursor_.is_cut_off()) {
      fail(fmt::format("one object is past the limit of {} MiB of text", most_bytes_ >> 20));
    }
    if (error.id == kNumberOverflow) {
      fail(fmt::format("write {:.40} as a string: it is too large for a JSON number", token));
    }
    // The library's own prefix counts lines from the start of this object.
    const std::string_view what = error.what();
    const std::string advice = advice_on(word_at_end_of(token));
    fail(fmt::format("not valid JSON in UTF-8: {:.160}{}{}", what.substr(what.find(" - ") + 3),
                     advice.empty() ? "" : "; ", advice));
  }

 private:
  // The parser stops at the first letter that it cannot take.
  std::string word_at_end_of(const std::string& token) const {
    if (token.ends_with('\'')) return "'";
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    const auto start = std::ranges::find_if_not(token.rbegin(), token.rend(), is_letter).base();
    return std::string(start, token.end()) + cursor_.rest_of_word();
  }

  [[noreturn]] void fail(std::string_view message) const {
    const bool spans_lines = cursor_.token_line() != first_line_;
    throw Error(fmt::format(
        "{}:{}: {}{}", tree_.file, cursor_.token_line(), message,
        spans_lines ? fmt::format(" (in the object that starts at line {})", first_line_) : ""));
  }

  bool add(JsonKind kind, std::uint64_t payload) {
    if (!open_.empty()) ++tree_.nodes[open_.back()].payload;
    tree_.nodes.push_back(
        {payload, cursor_.token_line(), 0, static_cast<std::uint32_t>(kind) & 0xf});
    end_here(tree_.nodes.back());
    return true;
  }

  bool add_text(JsonKind kind, std::string_view text) {
    const std::uint64_t span = std::uint64_t{tree_.texts.size()} << 32 | text.size();
    tree_.texts += text;
    return add(kind, span);
  }

  bool open(JsonKind kind) {
    if (open_.size() == kMaxJsonDepth) {
      fail(fmt::format("nesting is past the limit of {}", kMaxJsonDepth));
    }
    add(kind, 0);
    open_.push_back(tree_.nodes.size() - 1);
    return true;
  }

  bool close() {
    end_here(tree_.nodes[open_.back()]);
    open_.pop_back();
    return true;
  }

  void end_here(JsonTree::Node& node) const { node.end = tree_.nodes.size() & 0xfffffff; }

  JsonTree& tree_;
  JsonCursor& cursor_;
  std::size_t most_bytes_;
  std::uint32_t first_line_;
  std::vector<std::size_t> open_;
};

}  // namespace

JsonReader::JsonReader(const std::string& path, std::uint64_t most_bytes)
    : JsonReader(open_for_reading(path == "-" ? "/dev/stdin" : path),
                 path == "-" ? "<stdin>" : path) {
  most_file_bytes_ = most_bytes;
  if (std::filesystem::is_regular_file(path) && path != "-")
    limit_file_size(path, std::filesystem::file_size(path), most_bytes);
}

JsonReader::JsonReader(std::unique_ptr<std::istream> input, std::string name)
    : input_(std::move(input)), tree_{std::move(name), {}, {}} {}

std::optional<Json> JsonReader::next(std::size_t most_bytes) {
  JsonCursor cursor(*input_->rdbuf(), position_);
  const int first = cursor.skip_to_value();
  limit_file_size(tree_.file, position_.offset, most_file_bytes_);  // a pipe has no size to ask for
  if (first == JsonCursor::kEnd) return std::nullopt;
  if (first != '{') {
    throw Error(
        fmt::format("{}:{}: expected \"{{\": this should be JSON objects in UTF-8, one a line",
                    tree_.file, position_.line));
  }
  cursor.cut_off_after(most_bytes);
  tree_.nodes.clear();
  tree_.texts.clear();
  TreeBuilder builder(tree_, cursor, most_bytes);
  nlohmann::json::sax_parse(JsonCursor::Iterator{&cursor}, JsonCursor::Iterator{&cursor}, &builder,
                            nlohmann::json::input_format_t::json, /*strict=*/false);
  return Json(tree_, 0);
}

void JsonReader::seek(Position position) {
  if (position.offset == position_.offset) return;
  if (!input_->seekg(static_cast<std::streamoff>(position.offset))) {
    throw Error(fmt::format("{}: must be a regular file, as it is read twice", tree_.file));
  }
  position_ = position;
}

}  // namespace assay
