#include "conformance/launch/emulated.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "conformance/launch/cached_build.h"
#include "conformance/launch/installation.h"
#include "reference/core/spelling.h"
#include "reference/core/text.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

struct ForeignIsa {
  std::string_view name;
  std::string_view summary;
  std::string project;
  std::vector<std::string> options;
  std::vector<Need> toolchain;
  Need emulator;
  std::vector<int> vector_bits;
  std::string (*cpu)(int bits);
};

const std::vector<ForeignIsa>& foreign_isas() {
  const std::vector<Need> aarch64{{"aarch64-linux-gnu-g++", "g++-aarch64-linux-gnu"},
                                  {"/usr/include/hwy/highway.h", "libhwy-dev"},
                                  {"/usr/include/xxhash.h", "libxxhash-dev"}};
  static const std::vector<ForeignIsa> all{
      {"simd:neon",
       "the Highway kernels for AArch64, under qemu-user",
       "backends/simd/cross",
       {"-DASSAY_ISA=neon"},
       aarch64,
       {"qemu-aarch64", "qemu-user"},
       {128},
       [](int) { return std::string("cortex-a53"); }},
      {"simd:sve",
       "the same for SVE, at five vector lengths; simd:sve:BITS for one",
       "backends/simd/cross",
       {"-DASSAY_ISA=sve"},
       aarch64,
       {"qemu-aarch64", "qemu-user"},
       {128, 256, 384, 512, 2048},
       [](int bits) { return text("max,sve-default-vector-length=", bits / 8); }},
      {"simd:rvv",
       "RVV 1.0 intrinsics, at four vector lengths; simd:rvv:BITS for one",
       "backends/bare",
       {"-DASSAY_TARGET=rv64gcv", "-DBARE_VARIANT=rvv"},
       {{"clang-22", "clang-22"}, {"riscv64-linux-gnu-g++", "g++-riscv64-linux-gnu"}},
       {"qemu-riscv64", "qemu-user"},
       {128, 256, 512, 1024},
       [](int bits) {
         return text("rv64,v=true,vext_spec=v1.0,vlen=", bits,
                     ",rvv_ta_all_1s=true,rvv_ma_all_1s=true");
       }},
  };
  return all;
}

template <typename Target>
std::vector<Need> needs_of(const Target& target) {
  std::vector<Need> needs = target.toolchain;
  needs.insert(needs.end(), {target.emulator, {"cmake", "cmake"}, {"ninja", "ninja-build"}});
  return needs;
}

BackendListing listing_of(std::string name, std::string_view summary,
                          const std::vector<Need>& needs) {
  BackendListing listing{std::move(name), std::string(summary), ""};
  try {
    require(needs);
  } catch (const Error& error) {
    listing.missing = error.what();
  }
  return listing;
}

// An installed tree has it if the cross compiler was there when assay was built.
fs::path installed_firmware(const Board& board, std::string_view kernels) {
  return installation_prefix() / "share/assay/firmware" / text(board.name, "-", kernels, ".elf");
}

// "mcu:rv32:portable" is "mcu:rv32" and "portable".
std::pair<std::string, std::string> split_at_second_colon(const std::string& spec) {
  const std::size_t colon = spec.find(':', spec.find(':') + 1);
  return {spec.substr(0, colon), colon == std::string::npos ? "" : spec.substr(colon + 1)};
}

const ForeignIsa* find_isa(const std::string& spec) {
  const auto is_named = [&](const ForeignIsa& isa) {
    return same_letters(isa.name, split_at_second_colon(spec).first);
  };
  const auto found = std::ranges::find_if(foreign_isas(), is_named);
  return found == foreign_isas().end() ? nullptr : &*found;
}

BackendCommand on_board(const Board& board, const std::string& firmware) {
  std::vector<std::string> arguments{find_program(board.emulator.name)};
  arguments.insert(arguments.end(), board.machine.begin(), board.machine.end());
  arguments.insert(arguments.end(),
                   {"-nodefaults", "-display", "none", "-monitor", "none", "-serial", "none",
                    "-semihosting-config", "enable=on,target=native", "-kernel", firmware});
  return {.launches = {{arguments}}, .binaries = {firmware}};
}

// The board, and which of our kernels run on it.
std::pair<const Board&, std::string_view> parts_of_mcu(const std::string& spec) {
  const auto [name, variant] = split_at_second_colon(spec);
  const Board& board = find_named("board", boards(), name.substr(name.find(':') + 1));
  if (!variant.empty() && !same_letters(variant, "portable"))
    throw Error(unknown_name("variant", variant, {"portable"}));
  return {board, variant.empty() ? board.kernels : "portable"};
}

BackendCommand mcu_command(const std::string& spec) {
  const auto [board, kernels] = parts_of_mcu(spec);
  if (const fs::path firmware = installed_firmware(board, kernels); fs::exists(firmware)) {
    require({board.emulator});
    return on_board(board, firmware);
  }
  require(needs_of(board));
  const fs::path folder = build_in_cache(
      "backends/bare", {text("-DASSAY_TARGET=", board.name), text("-DBARE_VARIANT=", kernels)});
  return on_board(board, folder / "backend.elf");
}

BackendCommand foreign_command(const ForeignIsa& isa, const std::string& chosen_bits) {
  std::vector<int> lengths = isa.vector_bits;
  std::erase_if(lengths,
                [&](int bits) { return !chosen_bits.empty() && chosen_bits != text(bits); });
  if (lengths.empty())
    throw Error(
        fmt::format("{} has vectors of {} bits", isa.name, fmt::join(isa.vector_bits, ", ")));
  require(needs_of(isa));
  const std::string program = build_in_cache(isa.project, isa.options) / "backend";
  BackendCommand command{.binaries = {program}};
  for (const int bits : lengths) {
    command.launches.push_back({{find_program(isa.emulator.name), "-cpu", isa.cpu(bits), program},
                                text("vectors of ", bits, " bits")});
  }
  return command;
}

}  // namespace

const std::vector<Board>& boards() {
  const std::vector<Need> arm{{"arm-none-eabi-gcc", "gcc-arm-none-eabi"},
                              {"/usr/lib/picolibc/arm-none-eabi", "picolibc-arm-none-eabi"}};
  const Need qemu_arm{"qemu-system-arm", "qemu-system-arm"};
  // Without -icount, no count of instructions would repeat.
  static const std::vector<Board> all{
      {"cortex-m0",
       "portable C in 16 KiB of RAM, on QEMU's micro:bit",
       "portable",
       arm,
       qemu_arm,
       {"-M", "microbit", "-icount", "shift=7"}},
      {"cortex-m4",
       "DSP instructions; mcu:cortex-m4:portable for plain C",
       "dsp",
       arm,
       qemu_arm,
       {"-M", "mps2-an386", "-icount", "shift=7"}},
      {"cortex-m55",
       "Helium; mcu:cortex-m55:portable for plain C",
       "helium",
       arm,
       qemu_arm,
       {"-M", "mps3-an547", "-icount", "shift=7"}},
      {"rv32",
       "portable C on RV32IMC",
       "portable",
       {{"riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf"},
        {"/usr/lib/picolibc/riscv64-unknown-elf", "picolibc-riscv64-unknown-elf"}},
       {"qemu-system-riscv32", "qemu-system-misc"},
       {"-M", "virt", "-bios", "none", "-cpu", "lowrisc-ibex", "-icount", "shift=0"}},
  };
  return all;
}

std::vector<BackendListing> list_emulated() {
  std::vector<BackendListing> listing;
  for (const ForeignIsa& isa : foreign_isas())
    listing.push_back(listing_of(std::string(isa.name), isa.summary, needs_of(isa)));
  for (const Board& board : boards()) {
    const bool is_built = fs::exists(installed_firmware(board, board.kernels));
    listing.push_back(listing_of(text("mcu:", board.name), board.summary,
                                 is_built ? std::vector{board.emulator} : needs_of(board)));
  }
  return listing;
}

bool is_emulated(const std::string& spec) {
  return same_letters(spec.substr(0, 4), "mcu:") || find_isa(spec);
}

bool is_installed_firmware(const std::string& emulated) {
  return !find_isa(emulated) && fs::exists(std::apply(installed_firmware, parts_of_mcu(emulated)));
}

BackendCommand emulated_command(const std::string& spec) {
  const ForeignIsa* isa = find_isa(spec);
  BackendCommand command =
      isa ? foreign_command(*isa, split_at_second_colon(spec).second) : mcu_command(spec);
  command.is_slow = true;
  return command;
}

BackendCommand firmware_command(const std::string& spec) {
  const std::size_t colon = spec.find(':');
  if (colon == std::string::npos) throw Error("write qemu:TARGET:FILE.elf");
  const Board& board = find_named("board", boards(), spec.substr(0, colon));
  require({board.emulator});
  // QEMU would run any other file as raw code, and lock up.
  const std::string firmware = spec.substr(colon + 1);
  constexpr std::size_t kMachineOffset = 18;
  std::array<char, kMachineOffset + 1> header{};
  open_for_reading(firmware)->read(header.data(), header.size());
  const char machine = board.emulator.name.ends_with("arm") ? '\x28' : '\xf3';
  if (!std::string_view(header.data(), header.size()).starts_with("\177ELF\1") ||
      header[kMachineOffset] != machine)
    throw Error(text(firmware, ": is no ELF file for ", board.name));
  return on_board(board, firmware);
}

}  // namespace assay
