#include "conformance/launch/runtimes.h"

#include <array>
#include <cstdlib>
#include <filesystem>

#include "conformance/launch/installation.h"
#include "conformance/launch/process.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// NAME or NAME:VARIANT runs NAME_backend.py, with the variant as its argument.
struct Runtime {
  std::string_view name;
  std::string_view summary;
  std::string_view module;
};

constexpr std::array kRuntimes{
    Runtime{"litert:reference", "LiteRT's reference kernels", "ai_edge_litert"},
    Runtime{"litert:optimized", "LiteRT's optimized kernels", "ai_edge_litert"},
    Runtime{"litert:xnnpack", "LiteRT as it comes, with the XNNPACK delegate", "ai_edge_litert"},
    Runtime{"tflm", "TFLite Micro's portable kernels", "tflite_micro"},
    Runtime{"onert", "Samsung ONE's runtime, on circle files", "onert"},
};

std::string python() {
  if (const char* chosen = std::getenv("ASSAY_PYTHON"); chosen && *chosen != '\0') return chosen;
  // That of a checkout, and that which has installed the wheel.
  for (const char* own : {"runtimes/bin/python", "bin/assay-python"}) {
    if (fs::exists(installation_prefix() / own)) return installation_prefix() / own;
  }
  return "python3";
}

std::string why_missing(const Runtime& runtime) {
  const std::string probe =
      text("import importlib.util as u, sys; sys.exit(not u.find_spec('", runtime.module, "'))");
  if (run_to_the_end(text(shell_quoted(python()), " -c ", shell_quoted(probe)), "/dev/null"))
    return "";
  return text(
      python(), " has no ", runtime.module,
      ": install the wheel with the extra [runtimes], run tools/runtimes in a checkout, or ",
      shell_quoted(python()), " -m pip install -r ",
      shell_quoted(shared_source("backends/runtimes/requirements.txt").string()));
}

}  // namespace

std::vector<BackendListing> list_runtimes() {
  std::vector<BackendListing> listing;
  listing.reserve(kRuntimes.size());
  for (const Runtime& runtime : kRuntimes)
    listing.push_back(
        {std::string(runtime.name), std::string(runtime.summary), why_missing(runtime)});
  return listing;
}

std::vector<std::string> runtime_names() { return names_of(kRuntimes); }

std::optional<BackendCommand> runtime_command(const std::string& name) {
  for (const Runtime& runtime : kRuntimes) {
    if (!same_letters(runtime.name, name)) continue;
    if (const std::string why = why_missing(runtime); !why.empty()) throw Error(why);
    const std::size_t colon = runtime.name.find(':');
    const char* path = std::getenv("PYTHONPATH");
    std::vector<std::string> arguments{
        "/usr/bin/env",
        text("PYTHONPATH=", shared_source("kit/python").string(), path ? ":" : "",
             path ? path : ""),
        "OPENBLAS_NUM_THREADS=1", "PYTHONDONTWRITEBYTECODE=1",
        // Fresh memory gets a pattern, so that a lane left unwritten is wrong on every run.
        "MALLOC_PERTURB_=90", python(),
        shared_source(text("backends/runtimes/", runtime.name.substr(0, colon), "_backend.py"))};
    if (colon != std::string_view::npos) arguments.emplace_back(runtime.name.substr(colon + 1));
    return BackendCommand{.launches = {{arguments}}, .is_slow = true};
  }
  return std::nullopt;
}

}  // namespace assay
