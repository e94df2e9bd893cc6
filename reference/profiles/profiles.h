// The profiles by name, and what each makes of a case.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/profile.h"
#include "reference/profiles/departure.h"

namespace assay {

struct NamedProfile {
  enum class Kind { implementation, choice };

  std::string_view name;
  Kind kind;
  std::string_view summary;
  std::uint64_t parts;
};

// Where several explain a failure, the first is named.
std::span<const NamedProfile> all_profiles();

// One name, or several joined by "+" or ",". Throws Error, with the nearest spelling, for an
// unknown one.
Profile find_profile(std::string_view names);

namespace frame {

// Enough of the method to tell which form and rules apply. The case has the types of a form.
Method method_for_rules(const Case& typed, const Profile& profile);

struct Methods {
  Method usual;
  std::optional<Blocks> blocks = {};
  Method in_blocks = {};
};

Methods methods_for(const Case& valid, const Profile& profile);

// The choices, and mixes of them, that can change the op's result.
std::vector<std::string> mixes_for(const Op& op);

}  // namespace frame
}  // namespace assay
