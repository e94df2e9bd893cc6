#include "conformance/compile/command.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "conformance/launch/cached_build.h"
#include "conformance/launch/process.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

std::pair<bool, std::string> outcome_of(const std::string& command) {
  const TemporaryFolder folder;
  const bool succeeded = run_to_the_end(command, folder.path() / "log");
  return {succeeded, read_file(folder.path() / "log")};
}

}  // namespace

fs::path kernel_cache() { return fs::absolute(cache_folder() / "kernels"); }

TemporaryFolder::TemporaryFolder() {
  fs::create_directories(kernel_cache());
  std::string name = kernel_cache() / "temporary-XXXXXX";
  if (!mkdtemp(name.data())) fail_on_file(name, "create");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code is_left;
  fs::remove_all(path_, is_left);
}

std::string TemporaryFolder::quoted(const std::string& name) const {
  return shell_quoted((path_ / name).string());
}

void run_and_show(const std::string& command, const std::string& failure) {
  const auto [succeeded, printed] = outcome_of(command);
  std::fwrite(printed.data(), 1, printed.size(), stderr);
  if (!succeeded) throw Error(failure);
}

std::string output_of(const std::string& command) {
  auto [succeeded, printed] = outcome_of(command);
  if (!succeeded) throw Error(printed.substr(0, printed.find('\n')));
  return std::move(printed);
}

}  // namespace assay
