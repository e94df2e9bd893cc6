#include "tools/assay/pairs_file.h"

#include <algorithm>
#include <optional>
#include <sstream>
#include <utility>

#include "oracle/affine/prover.h"
#include "reference/affine/parse.h"
#include "reference/core/error.h"
#include "reference/core/text.h"
#include "vectors/format/files.h"
#include "vectors/format/json_reader.h"

namespace assay::cli {
namespace {

// A JsonReader cannot go on after bad syntax, so each one gets only the lines of one object.
struct ObjectLines {
  // An object may be spread over lines, but one that was cut short must not swallow the next.
  bool is_ended_by(std::string_view line) const {
    const std::size_t start = line.find_first_not_of(" \t");
    return start <= indent && start < line.size() && line[start] == '{';
  }

  void add(std::string_view line) {
    if (lines.empty()) indent = line.find_first_not_of(" \t");
    lines += line;
    bool in_string = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (line[i] == '"') in_string = !in_string;
      if (in_string && line[i] == '\\') ++i;
      if (in_string) continue;
      if (line[i] == '{') ++open_braces;
      if (line[i] == '}') --open_braces;
    }
    if (in_string) open_braces = 0;  // no string goes on in the next line
  }

  std::uint32_t first_line = 1;
  std::string lines = {};
  std::size_t indent = 0;
  std::int64_t open_braces = 0;
};

// With its newline, and empty at the end. It stops once it is past the limit of an object.
std::string next_line_of(std::streambuf& input) {
  std::string line;
  while (!line.ends_with('\n') && line.size() <= kMaxObjectBytes) {
    const int c = input.sbumpc();
    if (c == std::char_traits<char>::eof()) break;
    line += static_cast<char>(c);
  }
  return line;
}

std::variant<MapPair, BadPair> read_pair(Json json) {
  std::string id = json.place();
  try {
    if (const auto given = json.find("id")) id = given->string("\"id\"");
    const auto side = [&](const char* key) {
      return affine::parse_or_throw(json.at(key).string(key),
                                    text(json.at(key).place(), ": ", key));
    };
    affine::Map lhs = side("lhs");
    affine::Map rhs = side("rhs");
    if (const auto why = mismatch_of_form(lhs, rhs))
      json.fail("the two cannot be compared: " + *why);
    return MapPair{id, std::move(lhs), std::move(rhs)};
  } catch (const Error& error) {
    return BadPair{id, error.what()};
  }
}

void visit_pairs_in(const ObjectLines& object, const std::string& file, const PairVisitor& visit) {
  // A reader takes a line number only when it moves, so it gets a blank to move past.
  JsonReader reader(std::make_unique<std::istringstream>(" " + object.lines), file);
  reader.seek({1, object.first_line});
  while (true) {
    std::optional<Json> json;
    try {
      json = reader.next();
    } catch (const Error& error) {
      visit(BadPair{text(file, ":", object.first_line), error.what()});
    }
    if (!json) return;
    visit(read_pair(*json));
  }
}

}  // namespace

void read_pairs(const std::string& path, const PairVisitor& visit) {
  const std::string file = path == "-" ? "<stdin>" : path;
  const auto input = open_for_reading(path == "-" ? "/dev/stdin" : path);
  if (std::filesystem::is_regular_file(path))
    limit_file_size(path, std::filesystem::file_size(path), kMaxFileBytes);
  ObjectLines object;
  for (std::uint32_t number = 1;; ++number) {
    const std::string line = next_line_of(*input->rdbuf());
    if (line.empty() || object.is_ended_by(line))
      visit_pairs_in(std::exchange(object, {number}), file, visit);
    if (line.empty()) return;
    object.add(line);
    if (object.lines.size() > kMaxObjectBytes) {
      throw Error(text(file, ":", object.first_line, ": one object is past the limit of ",
                       kMaxObjectBytes >> 20, " MiB of text"));
    }
    if (object.open_braces <= 0) visit_pairs_in(std::exchange(object, {number + 1}), file, visit);
  }
}

}  // namespace assay::cli
