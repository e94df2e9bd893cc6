// Tables of a FlatBuffer that nobody vouches for. The layout of an operator's options is known only
// at run time, so no generated code could verify it. Here the library's verifier passes each field
// just before it is read, and nothing can be read in another way.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// Fields count from 0. Each function throws Error, with the table's name, if the file is damaged.
class FlatTable {
 public:
  // The bytes are aligned to 8, are fewer than 2^31, and outlive every table.
  static FlatTable root(std::string_view file, std::string name);

  const std::string& name() const { return name_; }
  bool has(int field) const;

  template <typename T>
  T scalar(int field, T if_left_out = {}) const {
    if (const char* place = inline_field(field, sizeof(T)))
      std::memcpy(&if_left_out, place, sizeof(T));
    return if_left_out;
  }

  // A vector or a string that is left out is empty.
  std::string_view bytes(int field, std::size_t element_size = 1) const;
  std::string_view string(int field) const;

  // Copied, since a file need not align its elements.
  template <typename T>
  std::vector<T> list(int field) const {
    const std::string_view stored = bytes(field, sizeof(T));
    count_copy(stored.size());
    std::vector<T> items(stored.size() / sizeof(T));
    if (!items.empty()) std::memcpy(items.data(), stored.data(), stored.size());
    return items;
  }

  std::optional<FlatTable> table(int field, std::string_view part) const;
  // Each is named by the noun and its position.
  std::vector<FlatTable> tables(int field, std::string_view noun) const;

 private:
  struct File;

  FlatTable(std::shared_ptr<File> file, std::size_t offset_at, std::string name);

  void check(bool holds) const;
  void count_copy(std::size_t size) const;
  std::size_t follow(std::size_t offset_at) const;
  const char* inline_field(int field, std::size_t size) const;
  const char* target_of(int field) const;

  std::shared_ptr<File> file_;
  std::string name_;
  std::size_t start_;
};

}  // namespace assay
