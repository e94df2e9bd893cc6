#include "conformance/proof/reach.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "conformance/launch/installation.h"
#include "reference/core/text.h"

namespace assay {
namespace {

void for_each_instruction(const llvm_ir::Global& function, const auto& visit) {
  for (const llvm_ir::Block& block : function.blocks) std::ranges::for_each(block, visit);
}

std::vector<int> functions_in_play(const llvm_ir::Module& module,
                                   const std::vector<bool>& reached) {
  std::set<int> found;
  for (int global = 0; global < std::ssize(module.globals); ++global) {
    for_each_instruction(module.globals[global], [&](const llvm_ir::Instruction& one) {
      if (one.place >= 0 && reached[one.place]) found.insert(global);
    });
  }
  std::vector<int> all(found.begin(), found.end());
  for (std::size_t next = 0; next < all.size(); ++next) {
    for_each_instruction(module.globals[all[next]], [&](const llvm_ir::Instruction& one) {
      if (one.opcode != llvm_ir::Opcode::call || !one.operands.back().is_constant) return;
      const int callee = module.constants[one.operands.back().index][0].global;
      if (found.insert(callee).second) all.push_back(callee);
    });
  }
  return all;
}

bool is_the_users(const std::string& file) {
  const std::string path = std::filesystem::weakly_canonical(file);
  const auto lies_in = [&](const char* ours) {
    return path.starts_with(std::filesystem::weakly_canonical(shared_source(ours)).string());
  };
  return !lies_in("kit") && !lies_in("adapters") && !path.starts_with("/usr/lib/") &&
         !path.starts_with("/usr/include/");
}

}  // namespace

SourceCoverage lines_reached(const llvm_ir::Module& module, const std::vector<bool>& reached) {
  SourceCoverage coverage;
  for (const int global : functions_in_play(module, reached)) {
    for_each_instruction(module.globals[global], [&](const llvm_ir::Instruction& one) {
      if (one.place < 0) return;
      const llvm_ir::Place& place = module.places[one.place];
      coverage[std::filesystem::path(place.file).lexically_normal()][place.line].runs |=
          reached[one.place] ? 1 : 0;
    });
  }
  std::erase_if(coverage, [](const auto& file) { return !is_the_users(file.first); });
  for (auto& [path, file] : coverage) {
    std::ifstream source(path);
    std::uint64_t number = 0;
    for (std::string line; std::getline(source, line);) {
      const auto found = file.find(++number);
      if (found != file.end() && found->second.runs == 0) found->second.source = line;
    }
  }
  return coverage;
}

}  // namespace assay
