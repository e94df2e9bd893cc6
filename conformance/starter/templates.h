// Source files for users, from the kit and the templates that come with the program.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace assay {

// The template, with each @NAME@ replaced. What is put in is not searched again.
std::string fill_template(const std::string& name,
                          const std::map<std::string, std::string>& values);

// Joins files of the kit into one text. Each header of the kit is put in where it is first
// included.
class Amalgam {
 public:
  std::string of(const std::filesystem::path& file);
  std::string of_kit(const std::vector<std::string>& names);  // under kit/

 private:
  std::set<std::filesystem::path> included_;
};

// The kit's decoder of the op's prepared parameters and its header, as far as it has them.
std::vector<std::string> decoder_source(std::string_view op);
std::vector<std::string> decoder_header(std::string_view op);

}  // namespace assay
