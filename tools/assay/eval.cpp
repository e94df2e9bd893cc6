#include <fmt/format.h>

#include "reference/core/error.h"
#include "tools/assay/selection.h"
#include "vectors/format/files.h"

namespace assay::cli {

int eval(const SelectOptions& select) {
  const std::optional<Profile> chosen = chosen_profile(select);
  VectorReader reader = open_vectors(select.vectors);
  bool any = false;
  while (std::optional<StoredCase> stored = reader.next()) {
    const Profile profile = profile_for(*stored, chosen);
    fmt::print("{}", to_line(reevaluate(std::move(*stored), profile)));
    // A program may be feeding us one case at a time.
    if (std::fflush(stdout) != 0) fail_on_file("standard output", "write");
    any = true;
  }
  if (!any) throw Error(select.vectors + ": has no cases");
  return 0;
}

}  // namespace assay::cli
