#pragma once

#include <cstdint>
#include <string>

namespace assay {

// An exact account of a real way of computing. reference/profiles knows them by name.
struct Profile {
  bool is_default() const { return parts == 0; }
  bool operator==(const Profile& other) const { return parts == other.parts; }

  std::string name = "tflite";
  std::uint64_t parts = 0;  // a bit for each list of departures that it takes
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): so short a name needs no allocation
inline const Profile kDefaultProfile;

}  // namespace assay
