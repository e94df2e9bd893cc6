#include "vectors/format/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include "reference/core/error.h"

namespace assay {

namespace fs = std::filesystem;

void fail_on_file(const fs::path& path, std::string_view action) {
  throw Error(fmt::format("{}: cannot {}: {}", path.string(), action,
                          std::generic_category().message(errno)));
}

std::unique_ptr<std::istream> open_for_reading(const fs::path& path) {
  if (fs::is_directory(path))
    throw Error(fmt::format("{}: is a folder, not a file", path.string()));
  auto input = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*input) fail_on_file(path, "read");
  return input;
}

void for_each_block(const fs::path& path, const std::function<void(std::string_view)>& consume) {
  const auto input = open_for_reading(path);
  std::vector<char> block(1 << 16);
  while (input->read(block.data(), std::ssize(block)).gcount() > 0) {
    consume({block.data(), static_cast<std::size_t>(input->gcount())});
  }
  if (input->bad()) fail_on_file(path, "read");
}

void limit_file_size(const std::string& name, std::uint64_t size, std::uint64_t most_bytes) {
  if (size <= most_bytes) return;
  const bool in_gibibytes = most_bytes >> 30 > 0;
  throw Error(fmt::format("{}: is past the limit of {} {}", name,
                          most_bytes >> (in_gibibytes ? 30 : 20), in_gibibytes ? "GiB" : "MiB"));
}

std::string read_file(const fs::path& path, std::size_t most_bytes) {
  const auto check = [&](std::uintmax_t size) { limit_file_size(path, size, most_bytes); };
  std::error_code reported_below;
  if (fs::is_regular_file(path, reported_below)) check(fs::file_size(path));
  std::string content;
  for_each_block(path, [&](std::string_view block) {
    check(content.size() + block.size());  // a pipe has no size to ask for
    content += block;
  });
  return content;
}

static std::string sha256_of_file(const fs::path& path, bool drops_returns) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr);
  for_each_block(path, [&](std::string_view block) {
    std::string kept(block);
    if (drops_returns) std::erase(kept, '\r');
    EVP_DigestUpdate(hash.get(), kept.data(), kept.size());
  });
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256_of(const fs::path& path) { return sha256_of_file(path, false); }
std::string sha256_without_returns(const fs::path& path) { return sha256_of_file(path, true); }

std::string sha256_of_bytes(std::string_view bytes) {
  std::array<unsigned char, 32> digest{};
  EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wbe"), std::fclose) {
  if (!file_) fail_on_file(path_, "write");
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    fail_on_file(path_, "write");
  }
}

void OutputFile::close() {
  if (std::fclose(file_.release()) != 0) fail_on_file(path_, "write");
}

void write_file(const fs::path& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.close();
}

}  // namespace assay
