// The project's random source. Standard distributions differ between libraries, and golden bytes
// must not.
//
// C++ leaves the order of a call's arguments, and of most operands, to the compiler. So draw at
// most once in an expression, or within braces, which run left to right.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>

namespace assay {

// SplitMix64, started from the FNV-1a hash of a name.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view name) : state_(seed) {
    state_ = next();
    for (const char c : name) state_ = (state_ ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }

  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(static_cast<unsigned __int128>(next()) * bound >> 64);
  }

  // Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    const std::uint64_t span =
        static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) +
                                     (span == 0 ? next() : below(span)));
  }

  bool one_in(std::uint64_t odds) { return below(odds) == 0; }

  std::int64_t either_sign(std::int64_t magnitude) { return one_in(2) ? magnitude : -magnitude; }

  template <typename Range>
  auto pick(const Range& choices) {
    return std::data(choices)[below(std::size(choices))];
  }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace assay
