#include "conformance/launch/cached_build.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "conformance/launch/installation.h"
#include "conformance/launch/process.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"

namespace assay {
namespace fs = std::filesystem;

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache != '\0')
    return fs::path(cache) / "assay";
  if (const char* home = std::getenv("HOME"); home && *home != '\0')
    return fs::path(home) / ".cache/assay";
  throw Error("this backend is built in a cache folder: set XDG_CACHE_HOME or HOME");
}

fs::path build_in_cache(const std::string& project, const std::vector<std::string>& options) {
  // The environment's flags are for the host's compiler.
  std::string configure = "env -u CFLAGS -u CXXFLAGS -u LDFLAGS cmake -G Ninja -S " +
                          shell_quoted(shared_source(project).string());
  for (const std::string& option : options) configure += " " + shell_quoted(option);
  const fs::path folder = cache_folder() / text(fs::path(project).filename().string(), "-",
                                                std::hash<std::string>{}(configure));
  fs::create_directories(folder);
  const std::string quoted = shell_quoted(folder.string());
  const std::string lock = "flock " + quoted + " ";
  const std::string build =
      text("cmake --build ", quoted, " -j ", std::max(std::thread::hardware_concurrency(), 1U));
  if (!run_to_the_end(text(lock, configure, " -B ", quoted, " && ", lock, build),
                      folder / "build.log"))
    throw Error("the backend could not be built; see " + (folder / "build.log").string());
  return folder;
}

}  // namespace assay
