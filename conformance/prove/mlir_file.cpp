#include "conformance/prove/mlir_file.h"

#include <algorithm>
#include <regex>

#include "conformance/backends/mlir/passes/passes.h"
#include "reference/core/error.h"
#include "reference/core/text.h"
#include "reference/ir/parse.h"
#include "vectors/format/files.h"

namespace assay::ir {
namespace {

std::string attributes_of(const Operation& op) {
  std::string all;
  for (const Properties* list : {&op.properties, &op.attributes}) {
    for (const Property& one : *list) {
      if (one.name != "function_type") all += text(one.name, " = ", one.value, "; ");
    }
  }
  return all;
}

// Moves the functions out of the ops. Declarations go too, into the setting of their callers.
void take_functions(std::vector<Operation>& ops, const std::string& prefix,
                    const std::string& around, std::vector<Subject>& subjects) {
  std::map<std::string, std::string> declarations;
  for (const Operation& op : ops) {
    if (op.property("function_type") && !is_function(op))
      declarations["@" + symbol_of(op)] = attributes_of(op);
  }
  std::erase_if(ops, [&](Operation& op) {
    const std::string symbol = symbol_of(op);
    const std::string within = around + attributes_of(op);
    if (is_function(op)) {
      Subject& subject = subjects.emplace_back(Subject{text(prefix, "@", symbol), op, {within}});
      walk(op, [&](const Operation& call) {
        if (const std::string* callee = call.property("callee");
            callee && declarations.contains(*callee))
          subject.setting.insert(declarations.at(*callee));
      });
    }
    if (op.property("function_type")) return true;
    bool is_empty = true;
    for (Region& region : op.regions) {
      for (Block& block : region) {
        take_functions(block.operations, symbol.empty() ? prefix : text(prefix, "@", symbol, "::"),
                       within, subjects);
        is_empty = is_empty && block.operations.empty();
      }
    }
    return is_empty && op.name == "builtin.module";
  });
}

// MLIR 19 counts lines from the start of the split.
std::string with_places(const mlir_backend::Finished& finished, const std::string& name) {
  const std::regex place(R"(^(?:within split at <stdin>:(\d+) offset |<stdin>):(\d+):)");
  std::string errors;
  for (const std::string& line : finished.log_lines()) {
    std::smatch found;
    const std::string start = line.substr(0, 100);
    if (!std::regex_search(start, found, place)) {
      errors += line + "\n";
      continue;
    }
    const unsigned long first = found[1].matched ? std::stoul(found[1]) : 1;
    errors +=
        text(name, ":", first + std::stoul(found[2]) - 1, ":", line.substr(found.length()), "\n");
  }
  return errors;
}

// mlir-opt's parser recurses, and overflows its stack on a file that is nested deeply enough.
void limit_nesting(std::string_view source, const std::string& name) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::string_view two = source.substr(at, 2);
    if (two == "//") {
      if (source.substr(at).starts_with("// -----")) depth = 0;
      at = std::min(source.find('\n', at), source.size());
    } else if (two[0] == '"') {
      for (++at; at < source.size() && source[at] != '"' && source[at] != '\n'; ++at)
        at += source[at] == '\\' ? 1 : 0;
    } else if (two == "->" || two == "<=" || two == ">=") {
      ++at;
    } else if (two.find_first_of(")]}>") == 0 && depth > 0) {
      --depth;
    } else if (two.find_first_of("([{<") == 0 && ++depth > kMostBrackets) {
      throw Error(text(name, ":", std::ranges::count(source.substr(0, at), '\n') + 1,
                       ": brackets are nested past the limit of ", kMostBrackets));
    }
  }
}

std::string_view value_name_at(std::string_view source, std::size_t at) {
  constexpr std::string_view kEnds = " \t\n,:=)#";
  return source.substr(at, source.find_first_of(kEnds, at) - at);
}

}  // namespace

std::vector<Operation> parse_printed(const std::string& printed) {
  auto parsed = parse(printed);
  if (const auto* error = std::get_if<SyntaxError>(&parsed))
    throw Error("the generic form that mlir-opt printed:" + error->describe(printed));
  return std::get<0>(std::move(parsed));
}

std::vector<Subject> subjects_in(const std::vector<Operation>& top) {
  std::vector<Subject> subjects;
  std::vector<Operation> rest = top;
  take_functions(rest, "", "", subjects);
  // Modules without a name may each have a function of one name.
  std::map<std::string, int> times;
  for (Subject& one : subjects) {
    if (const int count = ++times[one.name]; count > 1) one.name += text(" (", count, ")");
  }
  if (rest.empty()) return subjects;
  // The module that holds it all would make each op one that may never run.
  if (rest.size() == 1 && rest[0].name == "builtin.module")
    rest = std::vector(std::move(rest[0].regions[0][0].operations));
  const Location start = rest[0].location;
  subjects.push_back({"the ops outside functions", function_of({}, std::move(rest), {})});
  subjects.back().function.location = start;
  return subjects;
}

MlirFile::MlirFile(const std::string& path, const std::string& mlir_opt)
    : name(path == "-" ? "<stdin>" : path),
      source(read_file(path == "-" ? "/dev/stdin" : path, kMostFileBytes)) {
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF"))
    throw Error(name + ": is in UTF-16; save it as UTF-8");
  if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
  if (source.find('\r') != std::string::npos)
    source = std::regex_replace(source, std::regex("\r\n?"), "\n");
  limit_nesting(source, name);
  for (std::size_t at = 0; (at = source.find('\n', at)) != std::string::npos;)
    line_starts.push_back(++at);
  // mlir-opt misreads a marker on the first line.
  if (source.starts_with("// -----")) source.replace(0, 8, 8, '/');
  const mlir_backend::Finished finished = mlir_backend::Passes{mlir_opt, {}}.run(
      source, {"--split-input-file", "--mlir-print-debuginfo"});
  if (finished.signal != 0) throw Error(text(name, ": ", finished.death(), " as it read the file"));
  if (!finished.succeeded()) errors = with_places(finished, name);
  const std::vector<std::string> parts = mlir_backend::splits_of(source);
  const std::vector<std::string> printed = mlir_backend::splits_of(finished.output);
  if (parts.size() != printed.size())
    throw Error(errors.empty() ? name + ": mlir-opt splits it at other lines than `// -----`"
                               : errors);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Split& split = splits.emplace_back(Split{parts[i], parse_printed(printed[i])});
    split.subjects = subjects_in(split.top);
  }
}

std::map<std::string, std::string> MlirFile::names_in(const Operation& function) const {
  const auto line_of = [&](const Operation& op) {
    return op.location.line - 1 < line_starts.size() ? line_starts[op.location.line - 1]
                                                     : source.size();
  };
  std::map<std::string, std::string> names;
  std::size_t at = line_of(function);
  for (const Value& argument : function.regions[0][0].arguments) {
    at = source.find('%', at);
    if (at == std::string::npos) break;
    names[argument.name] = value_name_at(source, at++);
  }
  walk(function, [&](const Operation& op) {
    const std::string_view before =
        std::string_view(source).substr(line_of(op), op.location.column);
    const std::size_t own = before.rfind('%');
    if (op.results.empty() || own == std::string_view::npos ||
        before.find(',') != std::string_view::npos)
      return;
    names[op.results[0].name.substr(0, op.results[0].name.find('#'))] = value_name_at(before, own);
  });
  return names;
}

}  // namespace assay::ir
