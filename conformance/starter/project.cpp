#include "conformance/starter/project.h"

#include <algorithm>
#include <regex>

#include "conformance/compile/adapters.h"
#include "conformance/launch/emulated.h"
#include "conformance/launch/installation.h"
#include "conformance/starter/templates.h"
#include "reference/core/spelling.h"
#include "reference/registry/registry.h"
#include "vectors/format/files.h"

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

using Ops = std::vector<const OpDescriptor*>;

std::string op_flags(const Ops& ops) {
  std::string flags;
  for (const OpDescriptor* op : ops) flags += text(" --op ", op->name);
  return flags;
}

// Each starter ends with its entry and a backend of its own. Several get a file each, and one
// table.
Project kernels_of(const Ops& ops) {
  if (ops.size() == 1) return {{{"kernel.c", read_file(starter_kernel(*ops[0]))}}, {"kernel.c"}};
  Project project;
  std::string functions;
  std::string entries;
  for (const OpDescriptor* op : ops) {
    const std::string stem = std::regex_replace(std::string(op->name), std::regex("[.]"), "_");
    const std::string function = text("assay_status run_", stem, "(assay_call* call)");
    const std::string starter = read_file(starter_kernel(*op));
    std::smatch entry;
    std::regex_search(
        starter, entry,
        std::regex(R"(\nstatic const assay_op my_op = \{\s*([^;]*)\.run = run([^;]*)\};)"));
    project.files[project.kernel_files.emplace_back(stem + ".c")] =
        std::regex_replace(entry.prefix().str(),
                           std::regex(R"(static assay_status run\(assay_call\* call\))"), function);
    functions += function + ";\n";
    entries += text("    {", entry.str(1), ".run = run_", stem, entry.str(2), "},\n");
  }
  project.files["kernel.c"] =
      fill_template("kernels.c.in", {{"FUNCTIONS", functions}, {"ENTRIES", entries}});
  return project;
}

std::string kit_for_a_port(Amalgam& amalgam, const Ops& ops) {
  std::string kit =
      amalgam.of_kit({"src/arena.c", "src/fields.c", "src/link.c", "src/tensors.c", "src/buffers.c",
                      "src/call.c", "src/model.c", "src/convention.c", "src/meter.c", "src/sweep.c",
                      "src/job.c", "src/serve.c"});
  for (const OpDescriptor* op : ops) kit += amalgam.of_kit(decoder_source(op->name));
  return kit;
}

Project port_pair(const OpDescriptor& op) {
  Amalgam amalgam;
  const std::string kit = kit_for_a_port(amalgam, {&op});
  return {
      {{"assay_port.h", fill_template("port.h.in", {{"OPS", op_flags({&op})}})},
       {"assay_port.c",
        fill_template("port.c.in", {{"KIT", kit}, {"KERNEL", amalgam.of(starter_kernel(op))}})}},
      {"assay_port.c"}};
}

// For kernels in files of their own, which then need the kit's headers.
Project with_a_port(Project project, const Ops& decoded, const std::string& flags) {
  Amalgam amalgam;
  project.files["assay_port.h"] = fill_template("port.h.in", {{"OPS", flags}});
  project.files["assay_port.c"] =
      fill_template("port.c.in", {{"KIT", kit_for_a_port(amalgam, decoded)},
                                  {"KERNEL", "extern const assay_backend my_backend;\n"}});
  Words headers{"include/assay/kit.h", "include/assay/layers.h", "include/assay/symbols.h"};
  for (const OpDescriptor* op : decoded)
    std::ranges::move(decoder_header(op->name), std::back_inserter(headers));
  for (const std::string& header : headers)
    project.files[header] = read_file(shared_source("kit") / header);
  return project;
}

// It has its own copy of the kit, so it builds wherever it is checked out.
Project cmake_project(const Ops& ops, std::string_view target) {
  const bool is_host = target == "host";
  Project project = kernels_of(ops);
  std::string sources;
  for (const auto& [name, content] : project.files) sources += name + " ";
  const std::map<std::string, std::string> values{
      {"OPS", op_flags(ops)},
      {"SOURCES", sources},
      {"TARGET", std::string(target)},
      {"SCHEME", is_host ? "exec:" : "qemu:${ASSAY_TARGET}:"},
      {"ASSAY_FOLDER", cmake_quoted(installation_prefix() / "bin")}};
  project.files["CMakeLists.txt"] = fill_template("CMakeLists.txt.in", values);
  project.files["main.c"] =
      fill_template("main.c.in", {{"HEADER", is_host ? "host" : "board"},
                                  {"SERVE", is_host ? "assay_serve_stdio" : "assay_serve_board"}});
  const fs::path kit = shared_source("kit");
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(kit)) {
    const fs::path name = file.path().lexically_relative(kit);
    const fs::path part = *name.begin();
    if (file.is_regular_file() && part != "python" && part != "main" && part != "proof" &&
        part != (is_host ? "board" : "host"))
      project.files["assay" / name] = read_file(file.path());
  }
  return project;
}

}  // namespace

std::vector<std::string> starter_targets() {
  Words targets = names_of(boards());
  targets.insert(targets.begin(), {"host", "port"});
  return targets;
}

Project starter_project(const Ops& ops, const std::string& target) {
  const std::string known = find_target(target);
  if (known != "port") return cmake_project(ops, known);
  return ops.size() == 1 ? port_pair(*ops[0]) : with_a_port(kernels_of(ops), ops, op_flags(ops));
}

Project adapter_project(const std::string& adapter, const std::string& target) {
  Project project;
  for (const fs::path& file : find_named("adapter", kAdapters, adapter).files())
    project.files[file.filename()] = read_file(file);
  if (find_target(target) != "port")
    throw Error(
        "an adapter needs a project only for --target port; use `assay run --kernel FILE... "
        "--adapter NAME`");
  Ops decoded;
  for (const OpDescriptor* op : all_ops()) {
    for (const std::string& header : decoder_header(op->name)) {
      const auto includes_it = [&](const auto& file) {
        return file.second.find(fs::path(header).filename()) != std::string::npos;
      };
      if (std::ranges::any_of(project.files, includes_it)) decoded.push_back(op);
    }
  }
  return with_a_port(std::move(project), decoded, "");
}

}  // namespace assay
