// Changing bytes at random seldom leaves a text that parses, so every other change gives one of its
// numbers another value.
#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "reference/random/random.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t most, unsigned seed) {
  constexpr std::array kNumbers{"0",
                                "-0",
                                "1",
                                "-1",
                                "2",
                                "3",
                                "7",
                                "-128",
                                "255",
                                "65536",
                                "2147483647",
                                "-2147483648",
                                "4294967296",
                                "9223372036854775807",
                                "-9223372036854775808",
                                "18446744073709551615",
                                "0.5",
                                "1e-45",
                                "3e38",
                                "1e308",
                                "\"nan\"",
                                "\"inf\"",
                                "null",
                                "[]",
                                "1,1",
                                "1,1,1,1,1,1"};
  constexpr const char* kDigits = "-.0123456789";
  assay::Random random(seed, "mutation");
  std::string input(bytes, bytes + size);
  const std::size_t digit = input.find_first_of(kDigits, random.below(size + 1));
  if (random.below(2) == 0 || digit == std::string::npos)
    return LLVMFuzzerMutate(bytes, size, most);
  const std::size_t start = input.find_last_not_of(kDigits, digit) + 1;
  input.replace(start, input.find_first_not_of(kDigits, digit) - start,
                kNumbers.at(random.below(kNumbers.size())));
  return std::copy_n(input.begin(), std::min(input.size(), most), bytes) - bytes;
}
