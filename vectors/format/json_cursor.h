// Feeds the JSON parser, and keeps count of where it is.
//
// Python's json.dumps writes NaN, Infinity and -Infinity, which the parser refuses. It is given a
// number in place of each, and whoever gets that number asks for the word.
#pragma once

#include <cctype>
#include <iterator>
#include <streambuf>
#include <string>
#include <string_view>
#include <utility>

#include "vectors/format/json_reader.h"

namespace assay {

class JsonCursor {
 public:
  static constexpr int kEnd = std::char_traits<char>::eof();
  static constexpr std::string_view kStandIn = "0e0";

  JsonCursor(std::streambuf& bytes, JsonReader::Position& position)
      : bytes_(bytes), position_(position) {}

  // Moves to the first byte of the next value, and gives it.
  int skip_to_value() {
    skip_spaces();
    for (const int byte_order_mark : {0xef, 0xbb, 0xbf}) {
      if (bytes_.sgetc() != byte_order_mark) break;
      take_byte();
    }
    skip_spaces();
    return bytes_.sgetc();
  }

  void cut_off_after(std::size_t most_bytes) { last_offset_ = position_.offset + most_bytes; }
  bool is_cut_off() const { return position_.offset >= last_offset_; }

  std::uint32_t line() const { return position_.line; }
  std::uint32_t token_line() const { return token_line_; }

  // What the last stand-in stood for; empty if that has been asked for.
  std::string take_word() { return std::exchange(word_, {}); }

  // The letters that the parser has not read yet.
  std::string rest_of_word() {
    constexpr std::size_t kLongest = 16;
    std::string letters = std::exchange(queued_, {});
    while (letters.size() < kLongest && std::isalpha(bytes_.sgetc()) != 0) letters += take_byte();
    return letters;
  }

  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    char operator*() const { return cursor->peek(); }
    Iterator& operator++() {
      cursor->advance();
      return *this;
    }
    // Only ever compared with the end.
    bool operator==(const Iterator& /*end*/) const { return cursor->is_at_end(); }

    JsonCursor* cursor;
  };

 private:
  static bool is_space(int c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

  bool is_at_end() const { return queued_.empty() && (bytes_.sgetc() == kEnd || is_cut_off()); }

  char peek() {
    if (!queued_.empty()) return queued_.front();
    const int c = bytes_.sgetc();
    if (in_string_ || (c != 'N' && c != 'I')) return static_cast<char>(c);
    queued_ = rest_of_word();
    if (queued_ == "NaN" || queued_ == "Infinity") word_ = std::exchange(queued_, kStandIn);
    return queued_.front();
  }

  void advance() {
    if (!queued_.empty()) {
      queued_.erase(0, 1);
      return;
    }
    const char c = take_byte();
    if (c == '"' && !is_escaped_) in_string_ = !in_string_;
    is_escaped_ = c == '\\' && !is_escaped_;
  }

  char take_byte() {
    const int c = bytes_.sbumpc();
    ++position_.offset;
    if (c == '\n') ++position_.line;
    if (!is_space(c)) token_line_ = position_.line;
    return static_cast<char>(c);
  }

  void skip_spaces() {
    while (is_space(bytes_.sgetc())) take_byte();
  }

  std::streambuf& bytes_;
  JsonReader::Position& position_;
  std::uint32_t token_line_ = 0;
  std::uint64_t last_offset_ = 0;
  bool in_string_ = false;
  bool is_escaped_ = false;
  std::string queued_;  // what the parser gets before the next byte of the file
  std::string word_;
};

}  // namespace assay
