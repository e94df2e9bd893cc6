#include "reference/core/profile.h"

#include <algorithm>

#include "reference/core/spelling.h"

namespace assay {

Profile find_profile(std::string_view names) {
  Profile profile{.name = ""};
  for (std::size_t start = 0; start <= names.size();) {
    const std::size_t end = std::min(names.find_first_of("+,", start), names.size());
    const NamedProfile& part = find_named("profile", kProfiles, names.substr(start, end - start));
    part.choose(profile.choices);
    profile.name.append(start == 0 ? "" : "+").append(part.name);
    start = end + 1;
  }
  return profile;
}

}  // namespace assay
