#include "conformance/compile/object_cache.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include "conformance/compile/command.h"
#include "conformance/link/workers.h"
#include "reports/record/wording.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDigitsOfAName = 20;

bool touch(const fs::path& file) {
  std::error_code is_absent;
  fs::last_write_time(file, fs::file_time_type::clock::now(), is_absent);
  return !is_absent;
}

// The preprocessor does not see what the assembler includes, also from inline assembly.
bool includes_for_the_assembler(const fs::path& file) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(".include") != std::string::npos || line.find(".incbin") != std::string::npos)
      return true;
  }
  return false;
}

// The preprocessor's output stands for the headers, also for one that has come to hide another.
fs::path compile(const Compilation& one) {
  const TemporaryFolder folder;
  const std::string command = text(one.command, " ", shell_quoted(one.source.string()));
  const std::string failure = one.source.string() + ": could not be compiled";
  const std::string content = folder.quoted("content");
  run_and_show(text(command, " -w -E >", content, " && ", one.command, " --version >>", content),
               failure);
  const std::string name =
      sha256_of_bytes(text(command, "\n", fs::current_path().string(), "\n", sha256_of(one.source),
                           sha256_of(folder.path() / "content")))
          .substr(0, kDigitsOfAName);
  const fs::path object = kernel_cache() / (name + ".o");
  // With --coverage, the compiler leaves a second file.
  const fs::path notes = kernel_cache() / (name + ".gcno");
  touch(notes);
  const bool is_all_seen = !includes_for_the_assembler(one.source) &&
                           !includes_for_the_assembler(folder.path() / "content");
  if (is_all_seen && touch(object)) return object;
  run_and_show(text(command, " -c -o ", folder.quoted(object.filename())), failure);
  for (const fs::path& file : {notes, object}) {
    if (const fs::path made = folder.path() / file.filename(); fs::exists(made))
      fs::rename(made, file);
  }
  return object;
}

}  // namespace

std::vector<fs::path> compile_all(const std::vector<Compilation>& compilations) {
  std::vector<fs::path> objects(compilations.size());
  for_each_number(objects.size(), std::thread::hardware_concurrency(),
                  [&](std::size_t i) { objects[i] = compile(compilations[i]); });
  return objects;
}

// Flags may name libraries whose content we do not see, so it is linked every time.
fs::path link_program(const std::string& command) {
  const TemporaryFolder folder;
  run_and_show(text(command, " -o ", folder.quoted("backend")), "the kernel could not be linked");
  const fs::path made = folder.path() / "backend";
  const fs::path program = kernel_cache() / (sha256_of(made).substr(0, kDigitsOfAName) + ".elf");
  fs::rename(made, program);
  return program;
}

void trim_kernel_cache() {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::weeks(2);
  std::error_code is_gone;  // another assay may be trimming too
  for (const fs::directory_entry& entry : fs::directory_iterator(kernel_cache(), is_gone)) {
    if (const auto used = entry.last_write_time(is_gone); !is_gone && used < long_ago)
      fs::remove_all(entry, is_gone);
  }
}

}  // namespace assay
