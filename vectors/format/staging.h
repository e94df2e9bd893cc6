// Writes files into a folder so that each is always whole, and one writer has the folder at a time.
//
// Files are written in a hidden folder inside their destination, synced, and renamed into place.
// Swapping the whole folder would be one step, but it may hold the user's files too, or be a mount
// point. So each kind of folder has an index that goes last, and without which it is not read.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

class Staging {
 public:
  struct Change {
    std::vector<std::string> withdrawn = {};  // removed first
    std::vector<std::string> published = {};  // in this order
    std::vector<std::string> outdated = {};   // removed last
  };

  // Throws Error if another assay is writing there. What a killed one left is dropped.
  explicit Staging(std::filesystem::path destination);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  const std::filesystem::path& destination() const { return destination_; }
  bool is_destination_empty() const;
  std::filesystem::path staged(const std::string& name) const;
  void write(const std::string& name, std::string_view content) const;

  // Whatever is not published goes with the hidden folder.
  void commit(const Change& change) const;

 private:
  bool lock();

  std::filesystem::path destination_;
  std::filesystem::path hidden_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

// For a folder that writers share, since each file stands alone.
void write_whole_file(const std::filesystem::path& path, std::string_view content);

// Unlike std::filesystem::exists, also for a link that leads nowhere.
bool is_taken(const std::filesystem::path& path);

}  // namespace assay
