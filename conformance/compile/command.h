// The programs of a build, and a folder for what they make on the way.
#pragma once

#include <filesystem>
#include <string>

namespace assay {

// It lies in the cache, so that a file can be renamed into that.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  // For a shell command.
  std::string quoted(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

std::filesystem::path kernel_cache();

// Passes on what the shell command prints, as it is. If it fails, throws Error with `failure`.
void run_and_show(const std::string& command, const std::string& failure);

// Throws Error, with what it printed, if it fails.
std::string output_of(const std::string& command);

}  // namespace assay
