#include "vectors/model/model_inputs.h"

#include <zip.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "reference/core/error.h"
#include "vectors/format/files.h"
#include "vectors/format/npy_reader.h"
#include "vectors/format/printable.h"
#include "vectors/model/layer_inputs.h"

namespace assay {
namespace {

constexpr std::size_t kSeededPasses = 2;

using Pass = std::vector<Walk::Held>;

// Counts the bytes of all inputs, before they are unpacked.
class Allowance {
 public:
  explicit Allowance(std::size_t most_bytes) : most_(most_bytes) {}

  void spend(std::uint64_t bytes, const std::string& file) {
    if (bytes > most_ - spent_)
      throw Error(text(file, ": the inputs are past the limit of ", most_ >> 20, " MiB"));
    spent_ += bytes;
  }

 private:
  std::size_t most_;
  std::size_t spent_ = 0;
};

std::vector<GivenArray> read_npz(const std::string& content, const std::string& file,
                                 Allowance& allowance) {
  const auto require = [&](bool holds) {
    if (!holds) throw Error(file + ": is cut short or damaged: it is no whole .npz file");
  };
  zip_source_t* source = zip_source_buffer_create(content.data(), content.size(), 0, nullptr);
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) zip_source_free(source);
  require(archive != nullptr);
  std::vector<GivenArray> arrays;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
    zip_stat_t entry;
    require(zip_stat_index(archive.get(), i, 0, &entry) == 0);
    std::string name = entry.name;
    if (name.ends_with(".npy")) name.resize(name.size() - 4);
    const std::string place = text(file, ", array \"", printable(name), "\"");
    if (name.empty()) throw Error(file + ": has an array without a name");
    limit_file_size(place, entry.size, kMaxNpyBytes);
    allowance.spend(entry.size, file);
    // Only a read past the end makes the library check the sum.
    std::string bytes(entry.size + 1, '\0');
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member(
        zip_fopen_index(archive.get(), i, 0), zip_fclose);
    require(member &&
            std::cmp_equal(zip_fread(member.get(), bytes.data(), bytes.size()), entry.size) &&
            zip_fread(member.get(), &bytes.back(), 1) == 0);
    bytes.pop_back();
    arrays.push_back({file, place, name, read_npy(bytes, place)});
  }
  if (arrays.empty()) throw Error(file + ": has no arrays");
  return arrays;
}

// NumPy lacks i4. It may come as i8 within its range, or as its bits in ui8, which `gen` writes.
std::optional<Tensor> as_i4(const Tensor& given) {
  if (given.type() != kI8 && given.type() != kUI8) return std::nullopt;
  Tensor narrow(kI4, given.shape());
  for (std::size_t i = 0; i < given.size(); ++i) {
    narrow.set_bits(i, given.bits(i));
    const bool is_kept = given.type() == kI8 ? narrow.integer(i) == given.integer(i)
                                             : narrow.bits(i) == given.bits(i);
    if (!is_kept) return std::nullopt;
  }
  return narrow;
}

Tensor checked_input(const Tensor& given, const GraphTensor& wanted, std::size_t position,
                     const std::string& file) {
  if (given.shape() == wanted.shape) {
    if (given.type() == wanted.type) return given;
    if (auto narrow = wanted.type == kI4 ? as_i4(given) : std::nullopt) return std::move(*narrow);
  }
  const bool wants_quantizing = given.type().is_float() && wanted.quantization;
  throw Error(text("input ", position, " is ", wanted.describe_type(), ", but ", file, " holds ",
                   given.describe_type(),
                   wants_quantizing ? "; quantize it at " + wanted.quantization->describe() : ""));
}

Walk::Held held_input(const ModelGraph& graph, std::size_t position, const GivenArray& given) {
  const GraphTensor& wanted = graph.tensors[graph.inputs[position]];
  Tensor x = checked_input(given.tensor, wanted, position, given.place);
  x.quantization = wanted.quantization;
  return std::make_shared<ExpectedTensor>(std::move(x));
}

// numpy.savez calls the arrays that it gets without a name arr_0, arr_1 and so on.
std::string name_by_position(std::size_t position) { return text("arr_", position); }

std::string name_of_input(const ModelGraph& graph, std::size_t position) {
  const GraphTensor& x = graph.tensors[graph.inputs[position]];
  return printable(text("\"", x.name.empty() ? name_by_position(position) : x.name, "\"",
                        x.signature_name.empty() ? "" : text(" or \"", x.signature_name, "\"")));
}

std::size_t position_of(const ModelGraph& graph, const GivenArray& given) {
  for (const bool goes_by_name : {true, false}) {
    for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
      const GraphTensor& x = graph.tensors[graph.inputs[i]];
      if (goes_by_name ? x.name == given.name || x.signature_name == given.name
                       : name_by_position(i) == given.name)
        return i;
    }
  }
  std::string names;
  for (std::size_t i = 0; i < graph.inputs.size(); ++i)
    names += text(i == 0 ? "" : ", ", name_of_input(graph, i));
  throw Error(text("has no input for ", given.place, "; its inputs are ", names));
}

Pass pass_by_names(const ModelGraph& graph, const std::vector<GivenArray>& arrays) {
  Pass pass(graph.inputs.size());
  for (const GivenArray& given : arrays) {
    const std::size_t position = position_of(graph, given);
    if (pass[position]) throw Error(text("input ", position, " is given again by ", given.place));
    pass[position] = held_input(graph, position, given);
  }
  if (const auto lacking = std::ranges::find(pass, nullptr); lacking != pass.end()) {
    throw Error(text("has ", pass.size(), " inputs, but ", arrays[0].file, " has no array named ",
                     name_of_input(graph, lacking - pass.begin())));
  }
  return pass;
}

std::vector<Pass> seeded_passes(Walk& walk, std::uint64_t seed) {
  InputStream stream(seed);
  std::vector<Pass> passes(kSeededPasses);
  for (Pass& pass : passes) {
    for (const std::int32_t index : walk.graph().inputs) {
      std::optional<Tensor> x = walk.blank(index);
      if (x) stream.fill(*x);
      pass.push_back(x ? std::make_shared<ExpectedTensor>(std::move(*x)) : nullptr);
    }
  }
  return passes;
}

}  // namespace

GivenInputs read_inputs(const std::vector<std::string>& files, std::size_t most_bytes) {
  GivenInputs given;
  Allowance allowance(most_bytes);
  std::string hashes;
  for (const std::string& file : files) {
    const std::string stored = read_file(file, kMaxNpyBytes);
    hashes += sha256_of_bytes(stored);
    if (stored.starts_with("PK")) {
      given.files.push_back(read_npz(stored, file, allowance));
      continue;
    }
    allowance.spend(stored.size(), file);
    given.files.push_back({{file, file, "", read_npy(stored, file)}});
  }
  if (!files.empty()) given.sha256 = sha256_of_bytes(hashes);
  return given;
}

std::vector<Pass> passes_for(Walk& walk, const GivenInputs& given, std::uint64_t seed) {
  if (given.files.empty()) return seeded_passes(walk, seed);
  const ModelGraph& graph = walk.graph();
  const std::size_t count = graph.inputs.size();
  std::vector<Pass> passes;
  Pass open;
  std::size_t rows = 0;  // the .npy files
  for (const std::vector<GivenArray>& arrays : given.files) rows += arrays[0].name.empty() ? 1 : 0;
  const auto require_whole_passes = [&](bool holds) {
    if (holds) return;
    throw Error(text("has ", count, " inputs, so it takes as many --input files for each pass, ",
                     "and not ", rows, " in all; or one .npz file for a pass"));
  };
  require_whole_passes(count > 0 && rows % count == 0);
  for (const std::vector<GivenArray>& arrays : given.files) {
    if (arrays[0].name.empty()) {
      open.push_back(held_input(graph, open.size(), arrays[0]));
    } else {
      require_whole_passes(open.empty());
      open = pass_by_names(graph, arrays);
    }
    if (open.size() == count) passes.push_back(std::exchange(open, {}));
  }
  return passes;
}

}  // namespace assay
