#include "conformance/runner/installation.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <thread>

#include "conformance/runner/process.h"
#include "reference/core/error.h"
#include "reports/wording.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache != '\0')
    return fs::path(cache) / "assay";
  if (const char* home = std::getenv("HOME"); home && *home != '\0')
    return fs::path(home) / ".cache/assay";
  throw Error("this backend is built in a cache folder: set XDG_CACHE_HOME or HOME");
}

fs::path& current_prefix() {
  static fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  return prefix;
}

}  // namespace

fs::path installation_prefix() { return current_prefix(); }

void use_installation(const fs::path& prefix) { current_prefix() = prefix; }

fs::path shared_source(const fs::path& name) {
  return installation_prefix() / "share/assay/conformance" / name;
}

std::string find_program(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path program = fs::path(folder) / name;
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return "";
}

void require(const std::vector<Need>& needs) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> packages;
  for (const Need& need : needs) {
    if (need.name.starts_with('/') ? fs::exists(need.name) : !find_program(need.name).empty())
      continue;
    names.push_back(need.name);
    if (std::ranges::count(packages, need.package) == 0) packages.push_back(need.package);
  }
  if (names.empty()) return;
  throw Error(fmt::format("there is no {}: sudo apt-get install {}", fmt::join(names, ", no "),
                          fmt::join(packages, " ")));
}

bool run_to_the_end(const std::string& script, const fs::path& log) {
  const auto process = start_process(
      {"/bin/sh", "-c",
       text("(", script, "\n) >", shell_quoted(log.string()), " 2>&1 </dev/null; exit")},
      false);
  while (!process->transfer({}, Channel::Clock::time_point::max()).closed) continue;
  return process->how_it_ended() == "exited with status 0";
}

fs::path build_in_cache(const std::string& project, const std::vector<std::string>& options) {
  std::string configure = "cmake -G Ninja -S " + shell_quoted(shared_source(project).string());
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
