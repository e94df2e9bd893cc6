#include "reference/ir/parse.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "reference/core/text.h"

namespace assay::ir {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

bool is_in_a_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '.' ||
         c == '-';
}

std::size_t leading_number(std::string_view digits) {
  std::size_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

// From ("file":12:8). MLIR 19 counts from the start of a split, which it names in the file's name.
Location location_in(std::string_view loc) {
  const std::size_t end_of_file = loc.find("\":");
  if (end_of_file == std::string_view::npos) return {};
  const std::string_view file = loc.substr(0, end_of_file);
  const std::string_view place = loc.substr(end_of_file + 2);
  const std::size_t split =
      file.ends_with(" offset ") ? leading_number(file.substr(file.rfind(':') + 1)) : 1;
  return {leading_number(place) + split - 1, leading_number(place.substr(place.find(':') + 1))};
}

class Parser {
 public:
  explicit Parser(std::string_view source) : source_(source) {
    if (source_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  }

  std::vector<Operation> operations_to_the_end() {
    std::vector<Operation> all;
    while (!is_at_end() && !sees("{-#")) all.push_back(operation());
    return all;
  }

  Properties entries_to_the_end() {
    Properties all;
    if (!is_at_end()) do
        all.push_back(entry());
      while (takes(","));
    if (!is_at_end()) fail("expected a comma");
    return all;
  }

 private:
  [[noreturn]] void fail(std::string message) const { throw SyntaxError{at_, std::move(message)}; }

  bool is_at_end() {
    while (true) {
      at_ = std::min(source_.find_first_not_of(kBlanks, at_), source_.size());
      if (!source_.substr(at_).starts_with("//")) return at_ == source_.size();
      at_ = std::min(source_.find('\n', at_), source_.size());
    }
  }

  bool sees(std::string_view token) {
    return !is_at_end() && source_.substr(at_).starts_with(token);
  }

  bool takes(std::string_view token) {
    if (!sees(token)) return false;
    at_ += token.size();
    return true;
  }

  void expect(std::string_view token) {
    if (!takes(token)) fail(text("expected '", token, "'"));
  }

  // Items between commas, up to and including `end`.
  template <typename Read>
  auto list_up_to(std::string_view end, const Read& read) {
    std::vector<decltype(read())> items;
    if (takes(end)) return items;
    do items.push_back(read());
    while (takes(","));
    expect(end);
    return items;
  }

  std::string_view since(std::size_t start) const { return source_.substr(start, at_ - start); }

  void skip_name() {
    while (at_ < source_.size() && is_in_a_name(source_[at_])) ++at_;
  }

  std::string name_after(std::string_view sigil) {
    expect(sigil);
    const std::size_t start = at_ - sigil.size();
    skip_name();
    if (since(start) == sigil) fail("expected a name");
    return std::string(since(start));
  }

  void skip_string() {
    for (++at_; at_ < source_.size() && source_[at_] != '"'; ++at_) {
      if (source_[at_] == '\\' && at_ + 1 < source_.size()) ++at_;
    }
    if (at_++ == source_.size()) fail("the string does not end");
  }

  // Up to one of `ends`, or a closing bracket, that lies outside all brackets.
  std::string_view balanced(std::string_view ends) {
    is_at_end();
    const std::size_t start = at_;
    for (std::size_t depth = 0; at_ < source_.size();) {
      const char c = source_[at_];
      const std::string_view pair = source_.substr(at_, 2);
      if (c == '"') {
        skip_string();
      } else if (pair == "->" || ((pair == ">=" || pair == "<=") && depth > 0)) {
        at_ += 2;
      } else {
        const bool closes = c == ')' || c == ']' || c == '}' || c == '>';
        if (depth == 0 && (closes || ends.find(c) != std::string_view::npos)) break;
        if (c == '(' || c == '[' || c == '{' || c == '<') ++depth;
        if (closes) --depth;
        ++at_;
      }
    }
    const std::string_view found = since(start);
    if (found.empty()) fail("expected a type or an attribute");
    return found.substr(0, found.find_last_not_of(kBlanks) + 1);
  }

  Type type() {
    const std::size_t start = is_at_end() ? source_.size() : at_;
    const bool is_function_type = sees("(");
    balanced(", \t\r\n");
    if (is_function_type) {
      expect("->");
      balanced(", \t\r\n");
    }
    return Type::named(since(start));
  }

  std::vector<Type> types() {
    return takes("(") ? list_up_to(")", [&] { return type(); }) : std::vector{type()};
  }

  Location location() {
    if (!takes("loc(")) return {};
    const Location found = location_in(balanced(""));
    expect(")");
    return found;
  }

  Property entry() {
    const bool is_quoted = sees("\"");
    const std::size_t start = at_;
    is_quoted ? skip_string() : skip_name();
    if (at_ == start) fail("expected the name of an attribute");
    Property one{std::string(since(start))};
    if (takes("=")) one.value = balanced(",");
    return one;
  }

  Properties dictionary() {
    return list_up_to("}", [&] { return entry(); });
  }

  Value use() {
    std::string name = name_after("%");
    if (source_.substr(at_).starts_with('#')) name += name_after("#");
    return {std::move(name), {}};
  }

  Value argument() {
    Value one{name_after("%"), {}};
    expect(":");
    one.type = type();
    location();
    return one;
  }

  Region region() {
    if (++depth_ > kMostNesting) fail(text("regions are nested past the limit of ", kMostNesting));
    expect("{");
    Region blocks;
    while (!takes("}")) {
      if (!sees("^")) {
        if (blocks.empty()) blocks.emplace_back();
        blocks.back().operations.push_back(operation());
        continue;
      }
      Block& block = blocks.emplace_back(Block{name_after("^"), {}, {}});
      if (takes("(")) block.arguments = list_up_to(")", [&] { return argument(); });
      expect(":");
    }
    --depth_;
    return blocks;
  }

  // Each name, and how many results it stands for if it says so.
  std::vector<std::pair<std::string, std::size_t>> result_groups() {
    if (!sees("%")) return {};
    return list_up_to("=", [&] {
      std::string name = name_after("%");
      return std::pair(name, sees(":") ? leading_number(name_after(":").substr(1)) : 0);
    });
  }

  Operation operation() {
    const auto groups = result_groups();
    if (!sees("\"")) fail("expected an op in the generic form, as --mlir-print-op-generic gives");
    const std::size_t start = at_;
    skip_string();
    Operation op{std::string(source_.substr(start + 1, at_ - start - 2))};
    expect("(");
    op.operands = list_up_to(")", [&] { return use(); });
    if (takes("[")) op.successors = list_up_to("]", [&] { return name_after("^"); });
    if (takes("<")) {
      op.properties = takes("{") ? dictionary() : Properties{{"", std::string(balanced(""))}};
      expect(">");
    }
    if (takes("(")) op.regions = list_up_to(")", [&] { return region(); });
    if (takes("{")) op.attributes = dictionary();
    expect(":");
    std::vector<Type> given = types();
    if (given.size() != op.operands.size()) fail("each operand needs one type");
    for (std::size_t i = 0; i < given.size(); ++i) op.operands[i].type = std::move(given[i]);
    expect("->");
    given = types();
    for (const auto& [name, count] : groups) {
      for (std::size_t i = 0; i < std::max<std::size_t>(count, 1); ++i) {
        if (op.results.size() == given.size()) fail("each result needs one type");
        op.results.push_back({count < 2 ? name : text(name, "#", i), given[op.results.size()]});
      }
    }
    if (op.results.size() != given.size()) fail("each result needs a name");
    op.location = location();
    return op;
  }

  std::string_view source_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

std::string SyntaxError::describe(std::string_view source) const {
  const std::string_view before = source.substr(0, offset);
  return text(std::ranges::count(before, '\n') + 1, ":", before.size() - before.rfind('\n'), ": ",
              message);
}

std::variant<std::vector<Operation>, SyntaxError> parse(std::string_view source) {
  try {
    return Parser(source).operations_to_the_end();
  } catch (const SyntaxError& error) {
    return error;
  }
}

std::variant<Properties, SyntaxError> parse_properties(std::string_view source) {
  try {
    return Parser(source).entries_to_the_end();
  } catch (const SyntaxError& error) {
    return error;
  }
}

}  // namespace assay::ir
