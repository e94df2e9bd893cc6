#include "conformance/compile/toolchain.h"

#include <fmt/format.h>

#include <regex>

#include "conformance/compile/command.h"
#include "conformance/launch/installation.h"
#include "reference/core/spelling.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

struct BoardBuild {
  std::string_view name;
  std::string_view compiler;
  int stack_size;
  std::string_view flags;
  std::string_view definitions;  // in these two, {0} is the size of the stack
  std::string_view memory;
  std::vector<std::string_view> parts;
};

const BoardBuild& build_of(const Board& board) {
  static const std::vector<BoardBuild> all{
#include "boards.inc"
  };
  return find_named("board", all, board.name);
}

const Board* board_named(std::string target) {
  if (same_letters(target.substr(0, 4), "mcu:")) target.erase(0, 4);
  if (same_letters(target, "host")) return nullptr;
  Words names = names_of(boards());
  for (const Board& board : boards()) {
    if (same_letters(board.name, target)) return &board;
  }
  names.emplace_back("host");
  throw Error(unknown_name("target", target, {names.begin(), names.end()}));
}

// The kit and the C library come from gcc, which on Arm makes enums as small as it can. Its linker
// for RISC-V crashes on clang's debug information.
std::string flags_for_clang(const BoardBuild& build) {
  const std::string triple(build.compiler.substr(0, build.compiler.rfind('-')));
  const bool is_arm = triple.starts_with("arm");
  return text(is_arm ? "--target=arm-none-eabi -fshort-enums" : "--target=riscv32-unknown-elf -g0",
              " -isystem /usr/lib/picolibc/", triple, "/include ",
              std::regex_replace(std::string(build.flags), std::regex(" --\\S+"), ""));
}

}  // namespace

Toolchain::Toolchain(const std::string& target, const std::string& compiler,
                     std::optional<int> stack_size)
    : board(board_named(target)) {
  // A fused multiply-add would round otherwise.
  const std::string usual = text(" -O2 -g -ffp-contract=off -ffunction-sections -fdata-sections -I",
                                 shell_quoted(shared_source("kit/include").string()), " ");
  const BoardBuild* build = board ? &build_of(*board) : nullptr;
  if (board) {
    std::vector<Need> needs = board->toolchain;
    needs.push_back(board->emulator);
    require(needs);
  } else if (compiler.empty()) {
    require({{"cc", "gcc"}});
  }
  const std::string own = build ? std::string(build->compiler) : "cc";
  const std::string chosen = compiler.empty() ? own : shell_quoted(compiler);
  is_clang = output_of(chosen + " --version").find("clang") != std::string::npos;
  if (!build) {
    if (stack_size) throw Error("--stack is for a board");
    for_kernels = for_the_kit = chosen + usual;
    linker = chosen + " -Wl,--gc-sections";
    port_sources = {"host/stdio_port.c"};
    return;
  }
  const auto with_stack = [&](std::string_view flags) {
    return fmt::format(fmt::runtime(flags), stack_size.value_or(build->stack_size));
  };
  for_kernels = text(chosen, usual, is_clang ? flags_for_clang(*build) : std::string(build->flags));
  for_the_kit = text(own, usual, build->flags, " -Os -DBOARD_COUNTS_INSTRUCTIONS=1 ",
                     with_stack(build->definitions));
  linker = text(own, " ", build->flags, " --oslib=semihost --crt0=hosted -z noexecstack ",
                with_stack(build->memory));
  for (const std::string_view part : build->parts)
    port_sources.push_back(text("board/", part, ".c"));
}

std::string Toolchain::companion(const std::string& name) const {
  const std::string path = output_of(linker + " -print-prog-name=" + name);
  return shell_quoted(path.substr(0, path.find('\n')));
}

}  // namespace assay
