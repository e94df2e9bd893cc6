#include "conformance/starter/project.h"

#include <algorithm>

#include "conformance/launch/emulated.h"
#include "conformance/launch/installation.h"
#include "conformance/starter/templates.h"
#include "reference/core/spelling.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

std::string cmake_quoted(const std::string& word) {
  std::string quoted = "\"";
  for (const char c : word)
    quoted += std::string_view("\"\\$;").find(c) == std::string_view::npos ? std::string(1, c)
                                                                           : std::string{'\\', c};
  return quoted + '"';
}

std::string find_target(std::string name) {
  if (same_letters(name.substr(0, 4), "mcu:")) name.erase(0, 4);
  const Words targets = starter_targets();
  for (const std::string& target : targets) {
    if (same_letters(target, name)) return target;
  }
  throw Error(unknown_name("target", name, {targets.begin(), targets.end()}));
}

// A handwritten one, or else the one that tools/derive wrote.
fs::path starter_kernel(const OpDescriptor& op) {
  if (!op.declared) throw Error(text(op.name, " is no kernel, so there is no project for it"));
  for (const char* folder : {"", "derived/"}) {
    fs::path kernel = shared_source("templates") / text(folder, op.name, ".c");
    if (fs::exists(kernel)) return kernel;
  }
  throw Error(text(op.name, " has no starter kernel. Start from the project of a similar op"));
}

Project port_pair(const OpDescriptor& op, const fs::path& kernel) {
  Amalgam amalgam;
  std::string kit =
      amalgam.of_kit({"src/arena.c", "src/fields.c", "src/link.c", "src/tensors.c", "src/buffers.c",
                      "src/call.c", "src/meter.c", "src/sweep.c", "src/job.c", "src/serve.c"});
  kit += amalgam.of_kit(decoder_source(op.name));
  return {{{"assay_port.h", fill_template("port.h.in", {{"OP", std::string(op.name)}})},
           {"assay_port.c",
            fill_template("port.c.in", {{"KIT", kit}, {"KERNEL", amalgam.of(kernel)}})}},
          "assay_port.c"};
}

// It has its own copy of the kit, so it builds wherever it is checked out.
Project cmake_project(const OpDescriptor& op, const fs::path& kernel, std::string_view target) {
  const bool is_host = target == "host";
  const std::map<std::string, std::string> values{
      {"OP", std::string(op.name)},
      {"TARGET", std::string(target)},
      {"HEADER", is_host ? "host" : "board"},
      {"SERVE", is_host ? "assay_serve_stdio" : "assay_serve_board"},
      {"SCHEME", is_host ? "exec:" : "qemu:${ASSAY_TARGET}:"},
      {"ASSAY_FOLDER", cmake_quoted(installation_prefix() / "bin")}};
  Project project{{{"CMakeLists.txt", fill_template("CMakeLists.txt.in", values)},
                   {"main.c", fill_template("main.c.in", values)},
                   {"kernel.c", read_text(kernel)}},
                  "kernel.c"};
  const fs::path kit = shared_source("kit");
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(kit)) {
    const fs::path name = file.path().lexically_relative(kit);
    const fs::path part = *name.begin();
    if (file.is_regular_file() && part != "python" && part != (is_host ? "board" : "host"))
      project.files["assay" / name] = read_text(file.path());
  }
  return project;
}

}  // namespace

std::vector<std::string> starter_targets() {
  Words targets = names_of(boards());
  targets.insert(targets.begin(), {"host", "port"});
  return targets;
}

Project starter_project(const OpDescriptor& op, const std::string& target) {
  const std::string known = find_target(target);
  const fs::path kernel = starter_kernel(op);
  return known == "port" ? port_pair(op, kernel) : cmake_project(op, kernel, known);
}

}  // namespace assay
