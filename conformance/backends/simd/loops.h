// A nest of loops, each with a step in N arrays.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

namespace assay::simd {

template <std::size_t N>
class Loops {
 public:
  using Offsets = std::array<std::ptrdiff_t, N>;

  struct Loop {
    std::ptrdiff_t count;
    Offsets steps;
  };

  // Adds a loop outside all others. It merges into the one within if it merely continues it, and a
  // loop of one turn vanishes, which is also why the nest stays shallow.
  void add_outer(Loop loop) {
    if (loop.count == 1) return;
    bool continues = depth_ > 0;
    for (std::size_t i = 0; continues && i < N; ++i) {
      continues = loop.steps[i] == loops_[depth_ - 1].steps[i] * loops_[depth_ - 1].count;
    }
    if (continues) {
      loops_[depth_ - 1].count *= loop.count;
    } else {
      loops_.at(depth_++) = loop;
    }
  }

  // Counted from the innermost. Beyond the nest, each is a loop of one turn.
  Loop at(std::size_t level) const { return level < depth_ ? loops_[level] : Loop{1, {}}; }

  void swap(std::size_t level, std::size_t other) { std::swap(loops_[level], loops_[other]); }

  // Calls body(offsets) for each turn of the loops from `level` outward. No count may be zero.
  template <typename Body>
  [[gnu::always_inline]] void for_each_from(std::size_t level, Body body) const {
    std::array<std::ptrdiff_t, kDeepest> turns;
    for (std::size_t k = level; k < depth_; ++k) turns[k] = 0;
    Offsets offsets{};
    while (true) {
      body(offsets);
      std::size_t k = level;
      for (; k < depth_ && ++turns[k] == loops_[k].count; ++k) {
        turns[k] = 0;
        for (std::size_t i = 0; i < N; ++i)
          offsets[i] -= loops_[k].steps[i] * (loops_[k].count - 1);
      }
      if (k >= depth_) return;
      for (std::size_t i = 0; i < N; ++i) offsets[i] += loops_[k].steps[i];
    }
  }

 private:
  static constexpr std::size_t kDeepest = 32;  // each loop at least doubles the size

  std::array<Loop, kDeepest> loops_{};
  std::size_t depth_ = 0;
};

}  // namespace assay::simd
