// What a backend declares when it starts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct Greeting {
  struct Entry {
    std::string op;
    std::string types;
    std::string limits;
    bool prepared = false;
    std::string profile = {};
    std::string model = {};  // the format in which it wants each case
    bool in_place = false;
    std::string function = {};
    bool is_absent = false;  // the library lacks the function

    bool operator==(const Entry&) const = default;
  };

  // With so much memory, or with no limit, it must hold every case.
  bool is_roomy() const { return memory >= std::size_t{512} << 20; }

  std::string name;
  std::size_t frame_limit = 1024;
  std::size_t window = 1;
  std::size_t memory = SIZE_MAX;
  std::size_t alignment = 0;
  std::size_t over_read = 0;
  bool fences = false;
  bool guards = false;     // it follows the runs, checks its buffers and reports absurd scratch
  bool read_only = false;  // a write to an input faults
  bool batches = false;    // it may read many requests before it answers the first
  bool sweeps = false;     // it counts through a sweep itself
  bool is_fresh = false;   // it has started since it last answered a greet
  std::vector<Entry> entries;
  std::string unchecked = {};  // a kind of fault that cannot show on it, in its own words

  bool operator==(const Greeting&) const = default;
};

// Throws Malformed.
Greeting read_greeting(std::string_view payload);

}  // namespace assay
