#include "conformance/launch/installation.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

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

}  // namespace assay
