#include "reference/model/flat_table.h"

#include <flatbuffers/table.h>

#include <utility>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {
namespace {

using flatbuffers::uoffset_t;
using flatbuffers::voffset_t;

// Tables may share one list, so a small file could otherwise unfold into any amount of memory.
constexpr std::size_t kMostTables = 1000000;
constexpr std::size_t kMostCopiedBytes = std::size_t{256} << 20;

const std::uint8_t* as_bytes(const char* place) {
  return reinterpret_cast<const std::uint8_t*>(place);
}

const flatbuffers::Table& table_at(const char* place) {
  return *reinterpret_cast<const flatbuffers::Table*>(place);
}

voffset_t slot_of(int field) { return static_cast<voffset_t>((2 + field) * sizeof(voffset_t)); }

}  // namespace

struct FlatTable::File {
  explicit File(std::string_view all)
      : bytes(all),
        verifier(reinterpret_cast<const std::uint8_t*>(all.data()), all.size(), 1, UINT32_MAX) {}

  std::string_view bytes;
  flatbuffers::Verifier verifier;
  std::size_t tables = 0;
  std::size_t copied = 0;
};

FlatTable FlatTable::root(std::string_view file, std::string name) {
  return {std::make_shared<File>(file), 0, std::move(name)};
}

FlatTable::FlatTable(std::shared_ptr<File> file, std::size_t offset_at, std::string name)
    : file_(std::move(file)), name_(std::move(name)), start_(follow(offset_at)) {
  if (++file_->tables > kMostTables)
    throw Error(text("is past the limit of ", kMostTables, " tables"));
  const flatbuffers::Table& table = table_at(&file_->bytes[start_]);
  check(file_->verifier.VerifyTableStart(as_bytes(&file_->bytes[start_])));
  file_->verifier.EndTable();
  // With its own size checked, a cut shows even in fields that are never read.
  check(flatbuffers::ReadScalar<voffset_t>(table.GetVTable()) >= slot_of(0));
  check(file_->verifier.Verify(
      start_, flatbuffers::ReadScalar<voffset_t>(table.GetVTable() + sizeof(voffset_t))));
}

void FlatTable::check(bool holds) const {
  if (holds) return;
  throw Error(text("is cut short or damaged: ", name_, " does not lie within its ",
                   file_->bytes.size(), " bytes as FlatBuffers requires"));
}

void FlatTable::count_copy(std::size_t size) const {
  file_->copied += size;
  if (file_->copied > kMostCopiedBytes) {
    throw Error(text("has shapes, scales and lists of operands past the limit of ",
                     kMostCopiedBytes >> 20, " MiB"));
  }
}

std::size_t FlatTable::follow(std::size_t offset_at) const {
  const std::size_t offset = file_->verifier.VerifyOffset(offset_at);
  check(offset != 0);
  return offset_at + offset;
}

bool FlatTable::has(int field) const {
  return table_at(&file_->bytes[start_]).CheckField(slot_of(field));
}

const char* FlatTable::inline_field(int field, std::size_t size) const {
  const voffset_t offset = table_at(&file_->bytes[start_]).GetOptionalFieldOffset(slot_of(field));
  if (offset == 0) return nullptr;
  check(file_->verifier.VerifyFieldStruct(as_bytes(&file_->bytes[start_]), offset, size, size));
  return &file_->bytes[start_ + offset];
}

const char* FlatTable::target_of(int field) const {
  const char* place = inline_field(field, sizeof(uoffset_t));
  return place ? &file_->bytes[follow(place - file_->bytes.data())] : nullptr;
}

std::string_view FlatTable::bytes(int field, std::size_t element_size) const {
  const char* vector = target_of(field);
  if (!vector) return {};
  check(file_->verifier.VerifyVectorOrString(as_bytes(vector), element_size));
  return {vector + sizeof(uoffset_t), flatbuffers::ReadScalar<uoffset_t>(vector) * element_size};
}

std::string_view FlatTable::string(int field) const {
  const std::string_view letters = bytes(field);
  check(
      file_->verifier.VerifyString(reinterpret_cast<const flatbuffers::String*>(target_of(field))));
  return letters;
}

std::optional<FlatTable> FlatTable::table(int field, std::string_view part) const {
  const char* place = inline_field(field, sizeof(uoffset_t));
  if (!place) return std::nullopt;
  return FlatTable(file_, place - file_->bytes.data(), text("the ", part, " of ", name_));
}

std::vector<FlatTable> FlatTable::tables(int field, std::string_view noun) const {
  const std::string_view offsets = bytes(field, sizeof(uoffset_t));
  std::vector<FlatTable> all;
  for (std::size_t at = 0; at < offsets.size(); at += sizeof(uoffset_t))
    all.push_back({file_, static_cast<std::size_t>(&offsets[at] - file_->bytes.data()),
                   text(noun, " ", all.size())});
  return all;
}

}  // namespace assay
