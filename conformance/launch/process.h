#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "conformance/link/channel.h"

namespace assay {

// Starts a program, with its standard input and output as the link. It and all that it starts
// die with the channel. With `show_stderr` its standard error also reaches ours.
std::unique_ptr<Channel> start_process(const std::vector<std::string>& arguments, bool show_stderr);

// Runs a shell command, with its output in `log`. True if its status is 0.
bool run_to_the_end(const std::string& script, const std::filesystem::path& log);

}  // namespace assay
