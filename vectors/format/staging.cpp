#include "vectors/format/staging.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include "reference/core/error.h"
#include "reference/core/text.h"
#include "vectors/format/files.h"

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr const char* kHiddenFolder = ".assay-partial";
constexpr const char* kStagedFiles = "files";
constexpr const char* kLock = "lock";
// Past this, one sync of the file system is far quicker than one for each file.
constexpr std::size_t kMostFilesSyncedApart = 64;

void rename_or_fail(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail_on_file(to, "write");
}

void sync_by(int (*sync)(int), const fs::path& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems have nothing to sync in a folder, and say so with EINVAL.
  const int error = fd < 0 || sync(fd) != 0 ? errno : 0;
  close(fd);
  errno = error;
  if (error != 0 && error != EINVAL) fail_on_file(path, "write");
}

}  // namespace

Staging::Staging(fs::path destination)
    : destination_(std::move(destination)), hidden_(destination_ / kHiddenFolder) {
  std::error_code reported_below;
  fs::create_directories(destination_, reported_below);
  if (fs::is_symlink(hidden_, reported_below))
    throw Error(hidden_.string() + ": assay did not make this link; remove it");
  while (!lock()) continue;
  fs::remove_all(hidden_ / kStagedFiles);
}

// False if the writer before us took the lock's file away meanwhile.
bool Staging::lock() {
  if (mkdir(hidden_.c_str(), 0777) != 0 && errno != EEXIST)
    fail_on_file(destination_, "write in this folder");
  const fs::path path = hidden_ / kLock;
  lock_.reset(std::fopen(path.c_str(), "ae"));
  if (!lock_ && errno == ENOENT && !is_taken(path)) return false;
  if (!lock_) fail_on_file(destination_, "write in this folder");
  // Other errors mean a file system without locks, as some clusters have.
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(destination_.string() +
                ": another assay is writing to this folder; wait for it, or choose another");
  }
  struct stat held{};
  struct stat named{};
  return fstat(fileno(lock_.get()), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(hidden_ / kStagedFiles, ignored);
  fs::remove(hidden_ / kLock, ignored);
  lock_.reset();
  fs::remove(hidden_, ignored);
}

bool Staging::is_destination_empty() const {
  return std::distance(fs::directory_iterator(destination_), {}) == 1;
}

fs::path Staging::staged(const std::string& name) const {
  const fs::path path = hidden_ / kStagedFiles / name;
  std::error_code reported_on_writing;
  fs::create_directories(path.parent_path(), reported_on_writing);
  return path;
}

void Staging::write(const std::string& name, std::string_view content) const {
  write_file(staged(name), content);
}

void Staging::commit(const Change& change) const {
  const bool are_many = change.published.size() > kMostFilesSyncedApart;
  if (are_many) sync_by(syncfs, hidden_);
  std::set<fs::path> folders{destination_};
  for (const std::string& name : change.published) {
    if (!are_many) sync_by(fsync, hidden_ / kStagedFiles / name);
    folders.insert((destination_ / name).parent_path());
  }
  for (const fs::path& folder : folders) fs::create_directories(folder);
  const auto sync_folders = [&] {
    for (const fs::path& folder : folders) sync_by(fsync, folder);
  };

  for (const std::string& name : change.withdrawn) fs::remove(destination_ / name);
  for (const std::string& name : change.published) {
    // The last is the index, which must not reach the disk before what it lists.
    if (&name == &change.published.back()) sync_folders();
    rename_or_fail(hidden_ / kStagedFiles / name, destination_ / name);
  }
  for (const std::string& name : change.outdated) fs::remove(destination_ / name);
  sync_folders();
}

void write_whole_file(const fs::path& path, std::string_view content) {
  const fs::path draft = path.parent_path() / text(kHiddenFolder, "-", std::random_device()());
  try {
    write_file(draft, content);
    sync_by(fsync, draft);
    rename_or_fail(draft, path);
  } catch (const Error&) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  sync_by(fsync, path.parent_path());
}

bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

}  // namespace assay
