// A folder of plain vectors, one file for each cause that a campaign found. A file appears whole,
// by renaming, and its name comes from its content, so writers need no lock.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "vectors/format/vector_reader.h"

namespace assay {

class Corpus {
 public:
  struct Entry {
    Golden golden;
    std::string file;
  };

  // Makes the folder if there is none. Throws Error if it cannot take files.
  explicit Corpus(std::filesystem::path folder);

  // In the order of the files' names. Throws Error for a bad line, or past the limit.
  std::vector<Entry> read(const Completion& complete, const VectorReader::Warn& warn) const;

  // Returns the file, and whether it is new.
  std::pair<std::string, bool> add(const Case& test, const std::string& comment) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace assay
