#include "conformance/compile/kernel_build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

#include "conformance/compile/adapters.h"
#include "conformance/launch/installation.h"
#include "reference/core/concatenate.h"
#include "reference/core/spelling.h"
#include "reports/record/wording.h"
#include "vectors/format/files.h"
#include "vectors/format/staging.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr std::array kCppExtensions{".cc", ".cpp", ".cxx"};
constexpr std::array kOtherSourceExtensions{".c", ".S", ".s"};
constexpr std::array kLibraryExtensions{".a", ".o", ".so"};
constexpr std::string_view kSanitizers = " -fsanitize=address,undefined -fno-omit-frame-pointer";

bool is_among(const auto& extensions, const fs::path& file) {
  return std::ranges::count(extensions, file.extension().string()) > 0;
}

bool is_cpp(const fs::path& file) { return is_among(kCppExtensions, file); }

bool is_source(const fs::path& file) {
  return is_cpp(file) || is_among(kOtherSourceExtensions, file);
}

std::string quoted_paths(const std::vector<fs::path>& paths) {
  std::string words;
  for (const fs::path& path : paths) words += " " + shell_quoted(path.string());
  return words;
}

// A file in the cache, named after its content.
fs::path cached_text(const std::string& content, std::string_view extension) {
  fs::create_directories(kernel_cache());
  const fs::path file = kernel_cache() / text(sha256_of_bytes(content).substr(0, 20), extension);
  write_whole_file(file, content);
  return file;
}

// The decoders are many and tiny, so they are compiled as one file.
fs::path kit_decoders() {
  const std::set<fs::path> files{fs::directory_iterator(shared_source("kit/src/ops")), {}};
  std::string lines;
  for (const fs::path& file : files) {
    if (is_source(file)) lines += text("#include <ops/", file.filename().string(), ">\n");
  }
  return cached_text(lines, ".c");
}

// Those that decide how code calls other code. The user's warnings and standard are not the kit's.
std::string machine_flags(const Words& cflags) {
  std::string flags;
  for (const std::string& some : cflags) {
    std::istringstream words(some);
    for (std::string word; words >> word;) {
      if (std::regex_match(
              word,
              std::regex("-m(32|cpu=.*|arch=.*|abi=.*|fpu=.*|float-abi=.*)|-f(no-)?short-enums")))
        flags += " " + shell_quoted(word);
    }
  }
  return flags;
}

std::string standard_for(const fs::path& source) { return is_cpp(source) ? " -std=gnu++17" : ""; }

bool is_assembly(const fs::path& source) {
  return source.extension() == ".S" || source.extension() == ".s";
}

}  // namespace

KernelBuild::KernelBuild(const KernelOptions& options)
    : options_(options), toolchain_(options.target, options.compiler, options.stack_size) {
  for (const std::string& name : options.files) {
    const fs::path file = name.starts_with('-') || name.starts_with('@') ? "./" + name : name;
    if (!is_source(file) && !is_among(kLibraryExtensions, file)) {
      throw Error(
          fmt::format("{}: --kernel takes sources ({}, {}) and libraries ({}); give a folder of "
                      "headers as --cflags=-IFOLDER",
                      name, fmt::join(kOtherSourceExtensions, ", "),
                      fmt::join(kCppExtensions, ", "), fmt::join(kLibraryExtensions, ", ")));
    }
    open_for_reading(file);
    if (is_source(file)) {
      sources_.push_back(file);
    } else {
      libraries_.push_back(fs::absolute(file));
    }
  }
  if (toolchain_.board && (options.sanitizes || options.counts_coverage))
    throw Error("--sanitize and --coverage are for --target host");
  if (options.counts_coverage && sources_.empty())
    throw Error("--coverage needs the kernel's sources, and --kernel names only libraries");
  if (!options.adapter.empty()) find_named("adapter", kAdapters, options.adapter);
  trim_kernel_cache();
  // The compiler splits such a file into words, and expands nothing in them.
  const fs::path flags =
      cached_text(fmt::format("{}\n", fmt::join(options.cflags, "\n")), ".flags");
  user_flags_ = text(" @", shell_quoted(flags.string()), " -Wno-unused-command-line-argument");
}

KernelBuild::Paths KernelBuild::compile_sources(const std::string& flags) const {
  if (const auto found = compiled_.find(flags); found != compiled_.end()) return found->second;
  std::vector<Compilation> all;
  for (const fs::path& source : sources_)
    all.push_back({text(toolchain_.for_kernels, standard_for(source), user_flags_, flags), source});
  return compiled_[flags] = compile_all(all);
}

// They tell the adapter which functions the library has.
std::string KernelBuild::symbol_flags(const Paths& objects) const {
  const Adapter& adapter = find_named("adapter", kAdapters, options_.adapter);
  std::istringstream lines(output_of(text(toolchain_.companion("nm"), " -P -g --defined-only",
                                          quoted_paths(objects), quoted_paths(libraries_))));
  std::set<std::string> names;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(adapter.prefix) && !line.ends_with(':'))
      names.insert(line.substr(0, line.find_first_of(" .@")));
  }
  if (names.empty()) throw Error(text("no file of --kernel defines a function of ", adapter.name));
  std::string flags = " -DASSAY_KNOWS_SYMBOLS";
  for (const std::string& name : names) flags += " " + shell_quoted("-DASSAY_DEFINED_" + name);
  return text(" ", adapter.flags, flags);
}

Compilation KernelBuild::of_the_kit(const fs::path& source) const {
  return {text(toolchain_.for_the_kit, machine_flags(options_.cflags), " -w -I",
               shell_quoted(shared_source("kit/src").string())),
          shared_source("kit") / source};
}

std::vector<Compilation> KernelBuild::kit_and_adapter(const Paths& objects) const {
  std::vector<Compilation> all{of_the_kit(kit_decoders()), of_the_kit("main/main.c")};
  for (const fs::path& file :
       std::set<fs::path>{fs::directory_iterator(shared_source("kit/src")), {}}) {
    if (is_source(file)) all.push_back(of_the_kit(file));
  }
  for (const std::string& file : toolchain_.port_sources) all.push_back(of_the_kit(file));
  return concatenate(adapter_for(objects, ""), std::move(all));
}

std::vector<Compilation> KernelBuild::adapter_for(const Paths& objects,
                                                  const std::string& more_flags) const {
  if (options_.adapter.empty()) return {};
  std::vector<Compilation> all;
  const std::string flags = text(user_flags_, " -Wno-error", symbol_flags(objects), more_flags);
  for (const fs::path& file : find_named("adapter", kAdapters, options_.adapter).files()) {
    if (is_source(file))
      all.insert(all.begin(), {text(toolchain_.for_kernels, standard_for(file), flags), file});
  }
  return all;
}

fs::path KernelBuild::link(const Paths& objects, const std::string& flags,
                           std::vector<Compilation> more) const {
  std::ranges::move(kit_and_adapter(objects), std::back_inserter(more));
  const bool has_cpp = std::ranges::any_of(sources_, is_cpp) ||
                       std::ranges::any_of(more, is_cpp, &Compilation::source);
  std::string search_paths;
  for (const fs::path& library : libraries_) {
    if (library.extension() == ".so")
      search_paths += " -Xlinker -rpath -Xlinker " + shell_quoted(library.parent_path().string());
  }
  // A board's linker is gcc, which need not know the flags of another compiler.
  const std::string own =
      toolchain_.board && toolchain_.is_clang ? machine_flags(options_.cflags) : user_flags_;
  return link_program(text(toolchain_.linker, flags, quoted_paths(objects),
                           quoted_paths(compile_all(more)), " -Wl,--start-group",
                           quoted_paths(libraries_), " -Wl,--end-group", search_paths, own,
                           has_cpp ? " -lstdc++" : "", " -lm"));
}

BackendCommand KernelBuild::command_for(const std::string& program) const {
  BackendCommand command{.launches = {{{program}}}, .binaries = {program}};
  if (toolchain_.board) command = firmware_command(text(toolchain_.board->name, ":", program));
  command.is_slow = toolchain_.board != nullptr;
  command.is_ours = true;
  return command;
}

BackendCommand KernelBuild::backend() const {
  const std::string flags(options_.sanitizes ? kSanitizers : "");
  return command_for(link(compile_sources(flags), flags));
}

// With more optimization, comparisons are merged or become vector instructions, and go unseen.
std::optional<fs::path> KernelBuild::tracer() const {
  if (toolchain_.board || sources_.empty()) return std::nullopt;
  return link(compile_sources(" -w -Og -fsanitize-coverage=trace-pc,trace-cmp"), "",
              {of_the_kit("host/trace.c")});
}

// Told that it is for a fuzzer, clang keeps each condition of the source as a branch.
BackendCommand KernelBuild::scout() const {
  return command_for(link(
      compile_sources(" -w -Og -Xclang -fsanitize=fuzzer-no-link -fsanitize-coverage=trace-pc"), "",
      {of_the_kit("proof/route.c")}));
}

KernelBuild::Counter KernelBuild::counter() const {
  const Paths objects = compile_sources(" -w -O0 --coverage");
  return {link(objects, " --coverage"), objects};
}

bool KernelBuild::has_opaque_files() const {
  return !libraries_.empty() || std::ranges::any_of(sources_, is_assembly);
}

// At -O0, clang would leave out the bodies of inline functions, and the lifetimes of variables.
std::vector<fs::path> KernelBuild::bitcode() const {
  const std::string flags =
      " -w -O1 -Xclang -disable-llvm-passes -emit-llvm -gline-tables-only -fdebug-compilation-dir=."
      " -fsanitize=shift-exponent,integer-divide-by-zero,builtin -fsanitize-recover=all "
      "-fsanitize-minimal-runtime";
  if (sources_.empty())
    throw Error("a proof needs the kernel's sources, and --kernel names only libraries");
  std::vector<Compilation> all = adapter_for(compile_sources(""), flags);
  for (const fs::path& source : sources_) {
    if (!is_assembly(source))
      all.push_back(
          {text(toolchain_.for_kernels, standard_for(source), user_flags_, flags), source});
  }
  const auto add_of_the_kit = [&](const fs::path& source, std::string_view renaming) {
    all.push_back({text(toolchain_.for_kernels, machine_flags(options_.cflags), " -I",
                        shell_quoted(shared_source("kit/src").string()), flags, renaming),
                   shared_source("kit") / source});
  };
  for (const char* source : {"proof/harness.c", "src/fields.c", "src/tensors.c"})
    add_of_the_kit(source, "");
  add_of_the_kit("src/call.c", " -Dassay_attr_text=assay_proof_plain_attr_text");
  add_of_the_kit(
      kit_decoders(),
      " -Dassay_parameter=assay_proof_parameter -Dassay_first_integer=assay_proof_first_integer"
      " -Dassay_read_int32s=assay_proof_read_int32s");
  return compile_all(all);
}

std::string KernelBuild::place_of(const std::string& program, const std::string& pc) const {
  const std::string reader =
      toolchain_.linker.substr(0, toolchain_.linker.find("gcc ")) + "addr2line";
  // The innermost of the functions that were inlined there comes first, and may be an intrinsic.
  std::istringstream lines(
      output_of(text(reader, " -p -f -i -s -C -e ", shell_quoted(program), " ", pc)));
  std::string place;
  for (std::string line; std::getline(lines, line);) {
    place = line;
    if (line.find(".h:") == std::string::npos) break;
  }
  place = std::regex_replace(place,
                             std::regex(R"(^ \(inlined by\) | \(discriminator.*| at \S*\?.*)"), "");
  return place.starts_with("??") ? "" : place;
}

}  // namespace assay
