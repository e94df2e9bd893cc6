// Models, and the .npy files of their inputs.
#include <cstdlib>
#include <filesystem>

#include "fuzz/parsers/parsers.h"
#include "vectors/export/npy.h"
#include "vectors/format/files.h"
#include "vectors/format/npy_reader.h"
#include "vectors/graphs/model_writer.h"
#include "vectors/model/model_layers.h"

namespace assay::parsers {
namespace {

void read_a_model(const std::string& input) {
  read_model({.file = "input", .most_bytes = 64 << 10}, input);
}

std::vector<std::string> sample_models() {
  std::vector<std::string> files;
  for (const Golden& golden : samples()) {
    if (fits_a_model(golden.test))
      files.push_back(write_model(golden, kModelFormats.at(files.size() % kModelFormats.size())));
  }
  // Ours have one layer each.
  const char* real_ones = std::getenv("ASSAY_MODELS");
  if (real_ones && *real_ones != '\0')
    files.push_back(read_file(std::filesystem::path(real_ones) / "hello_world_int8.tflite"));
  return files;
}

void read_an_array(const std::string& input) {
  const Tensor tensor = read_npy(input, "input");
  require(read_npy(to_npy(tensor), "written") == tensor, "a written array reads back changed");
}

std::vector<std::string> sample_arrays() {
  std::vector<std::string> files;
  for (const Golden& golden : samples()) {
    if (!golden.test.inputs.empty() && golden.test.inputs[0])
      files.push_back(to_npy(*golden.test.inputs[0]));
  }
  return files;
}

}  // namespace

Parser models() { return {"models", read_a_model, sample_models}; }
Parser npy() { return {"npy", read_an_array, sample_arrays}; }

}  // namespace assay::parsers
