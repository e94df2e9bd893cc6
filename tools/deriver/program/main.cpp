// Writes the files that follow from the ops' declarations. Run it through tools/derive.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "reference/registry/registry.h"
#include "tools/deriver/builtins.h"
#include "tools/deriver/c_expression.h"
#include "tools/deriver/kit_files.h"
#include "tools/deriver/page.h"
#include "tools/deriver/starter.h"

namespace assay::derive {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUsage = R"(Usage:
  assay-derive files SOURCES OUT   Writes each derived file of the tree SOURCES to its path under OUT
  assay-derive starters OUT        Writes a starter for each form that can have one, as OP.N.c
  assay-derive builtins            Prints what each op says of TFLite's schema
)";

void write_to(const fs::path& path, const std::string& content) {
  fs::create_directories(path.parent_path());
  std::ofstream file(path);
  if (!(file << content).flush()) throw Error(path.string() + ": cannot be written");
}

std::string text_or_nothing(const fs::path& path) {
  if (!fs::exists(path)) return "";
  const std::ifstream file(path);
  if (!file) throw Error(path.string() + ": cannot be read");
  return (std::ostringstream() << file.rdbuf()).str();
}

void write_kit(const fs::path& out) {
  const fs::path kit = out / "conformance/kit";
  std::vector<ParameterStruct> all;
  for (const OpDescriptor* op : all_ops()) {
    if (!op->declared || op->declared->parameters.empty()) continue;
    const ParameterStruct& own = all.emplace_back(*op);
    write_to(kit / text("include/assay/", own.stem, ".h"), kit_header(own));
    write_to(kit / text("src/ops/", own.stem, ".c"), kit_decoder(own));
  }
  write_to(kit / "include/assay/layers.h", layers_header(all));
  write_to(out / "fuzz/parsers/kit_decoders.h", decoder_list(all));
}

void write_pages(const fs::path& sources, const fs::path& out) {
  for (const OpDescriptor* op : all_ops()) {
    const std::string page = text("docs/ops/", op->name, ".md");
    write_to(out / page, refreshed_page(*op, text_or_nothing(sources / page)));
  }
}

void write_starters(const fs::path& sources, const fs::path& out) {
  for (const OpDescriptor* op : all_ops()) {
    const std::string handwritten = text("conformance/templates/", op->name, ".c");
    if (!op->declared || fs::exists(sources / handwritten)) continue;
    try {
      write_to(out / text("conformance/templates/derived/", op->name, ".c"),
               starter_kernel(*op, op->declared->forms.front()));
    } catch (const Underivable& why) {
      std::cerr << op->name << " has no starter, since " << why.what() << ". Write " << handwritten
                << " to give it one.\n";
    }
  }
}

// The first forms alone would leave most operations of the C printer untested.
void write_every_starter(const fs::path& out) {
  for (const OpDescriptor* op : all_ops()) {
    for (std::size_t i = 0; op->declared && i < op->declared->forms.size(); ++i) {
      try {
        write_to(out / text(op->name, ".", i, ".c"), starter_kernel(*op, op->declared->forms[i]));
      } catch (const Underivable& why) {
        std::cout << op->name << "." << i << ": " << why.what() << "\n";
      }
    }
  }
}

int run(const Words& words) {
  if (words.size() == 3 && words[0] == "files") {
    write_kit(words[2]);
    write_pages(words[1], words[2]);
    write_starters(words[1], words[2]);
  } else if (words.size() == 2 && words[0] == "starters") {
    write_every_starter(words[1]);
  } else if (words == Words{"builtins"}) {
    std::cout << builtin_lines(all_ops());
  } else {
    std::cerr << kUsage;
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace assay::derive

int main(int count, char** words) {
  try {
    return assay::derive::run({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << "assay-derive: " << error.what() << "\n";
    return 2;
  }
}
