// The commands and their flags.
#pragma once

namespace assay::cli {

inline constexpr int kCannotDoTheJob = 2;

// Runs the command that the arguments name, and returns its exit status.
int dispatch(int argc, char** argv);

}  // namespace assay::cli
