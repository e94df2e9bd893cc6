// Backends that are built with a cross compiler and run under QEMU.
#pragma once

#include <string>
#include <vector>

#include "conformance/launch/backends.h"
#include "conformance/launch/needs.h"

namespace assay {

struct Board {
  std::string_view name;
  std::string_view summary;
  std::string_view kernels;  // a variant of conformance/backends/bare
  std::vector<Need> toolchain;
  Need emulator;
  std::vector<std::string> machine;
};

const std::vector<Board>& boards();

// mcu:BOARD[:portable], simd:neon, simd:sve[:BITS] and simd:rvv[:BITS]
std::vector<BackendListing> list_emulated();
bool is_emulated(const std::string& spec);
bool is_installed_firmware(const std::string& emulated);
BackendCommand emulated_command(const std::string& spec);

// BOARD:FILE, what follows qemu:
BackendCommand firmware_command(const std::string& spec);

}  // namespace assay
