// Inline assembly: the DSP instructions, and Helium's loops with a tail predicate.
#include <algorithm>
#include <charconv>
#include <regex>

#include "conformance/machine/arithmetic.h"
#include "conformance/machine/builtins.h"
#include "reference/core/text.h"

namespace assay::machine {
namespace {

constexpr int kRegisterBits = 32;
constexpr int kBytesOfAVector = 16;
constexpr std::size_t kLongestText = 8192;
constexpr std::int64_t kLongestLoop = 1 << 22;

struct Line {
  std::string mnemonic;  // or a label, with its colon
  std::string suffix;    // "s8" of "vaddva.s8"
  std::vector<std::string> operands;
};

std::vector<std::string> pieces_of(const std::string& whole, const std::regex& piece) {
  // A match takes stack for each character.
  if (whole.size() > kLongestText) throw Unmodelled{"has over 8 KiB of assembly in one statement"};
  return {std::sregex_token_iterator(whole.begin(), whole.end(), piece), {}};
}

std::vector<Line> parse_assembly(std::string source) {
  static const std::regex kStatement(R"(\w+:|[^\s;][^\n;]*)");
  static const std::regex kWord(R"([^\s,]+)");
  std::ranges::transform(source, source.begin(), [](unsigned char c) { return std::tolower(c); });
  std::vector<Line> lines;
  for (const std::string& statement : pieces_of(source, kStatement)) {
    const std::vector<std::string> words = pieces_of(statement, kWord);
    if (words.empty() || words[0] == ".p2align" || words[0] == ".align") continue;
    const std::size_t dot = std::min(words[0].find('.', 1), words[0].size());
    lines.push_back({words[0].substr(0, dot),
                     words[0].substr(std::min(dot + 1, words[0].size())),
                     {words.begin() + 1, words.end()}});
  }
  return lines;
}

struct Statement {
  std::vector<Line> lines;
  std::vector<std::string> constraints;
};

const Statement& parsed(const llvm_ir::Instruction& assembly) {
  static const std::regex kConstraint("[^,]+");
  thread_local std::map<std::pair<std::string, std::string>, Statement> known;
  const std::pair key{assembly.text, assembly.constraints};
  if (const auto found = known.find(key); found != known.end()) return found->second;
  return known[key] = {parse_assembly(assembly.text), pieces_of(assembly.constraints, kConstraint)};
}

std::optional<std::int64_t> integer_in(std::string_view word) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

class AssemblyRun {
 public:
  AssemblyRun(const Statement& statement, const Call& call)
      : lines_(statement.lines), state_(call.state) {
    std::size_t argument = 0;
    for (std::size_t position = 0; position < statement.constraints.size(); ++position) {
      const std::string& constraint = statement.constraints[position];
      if (constraint.find_first_of("*m") < 2)
        throw Unmodelled{"has assembly with an operand in memory"};
      if (constraint.starts_with('=')) ++outputs_;
      if (constraint.starts_with('=') || constraint.starts_with('~')) continue;
      const std::string own = text("$", position);
      tied_[own] = integer_in(constraint) ? "$" + constraint : own;
      const Bits& given = call[argument++];
      if (given.width() > kRegisterBits)
        throw Unmodelled{"has assembly with an operand of over 32 bits"};
      registers_[tied_[own]] = Bits::unset(state_, kRegisterBits).with(0, given);
    }
    if (call.result.bits != outputs_ * kRegisterBits)
      throw Unmodelled{"has assembly with a result that is not of 32 bits"};
  }

  Bits run() {
    while (next_ < lines_.size()) execute(lines_[next_++]);
    if (lane_bytes_ != 0) throw Unmodelled{"has assembly that ends inside a loop"};
    return each_lane({0, outputs_}, [&](int i) { return named(text("$", i)); });
  }

 private:
  [[noreturn]] static void refuse(const Line& line) {
    throw Unmodelled{text("uses the instruction ", line.mnemonic, line.suffix.empty() ? "" : ".",
                          line.suffix, " in a form that has no model")};
  }

  Bits& named(const std::string& name) {
    const bool is_a_vector = name.starts_with('q');
    if (!is_a_vector && !(name.starts_with('$') && integer_in(name.substr(1))))
      throw Unmodelled{"has assembly with the operand " + name};
    const auto tie = tied_.find(name);
    const auto [found, is_new] = registers_.try_emplace(tie == tied_.end() ? name : tie->second);
    if (is_new)
      found->second = Bits::unset(state_, is_a_vector ? 8 * kBytesOfAVector : kRegisterBits);
    return found->second;
  }

  Bits value(const std::string& word) {
    const std::string bare = word.substr(word.starts_with('#') ? 1 : 0);
    const std::optional<std::int64_t> number = integer_in(bare);
    return number ? Bits(*number, kRegisterBits) : named(bare);
  }

  std::int64_t number(const std::string& word) {
    return static_cast<std::int64_t>(state_.the_value_of(value(word).as_signed(), "a count"));
  }

  void jump(const std::string& label) {
    const auto is_it = [&](const Line& line) {
      return line.mnemonic == label.substr(0, label.size() - 1) + ":";
    };
    do {
      label.ends_with('b') ? --next_ : ++next_;
      if (next_ - 1 >= lines_.size()) throw Unmodelled{"has assembly that jumps out of itself"};
    } while (!is_it(lines_[next_ - 1]));
  }

  bool is_active(int lane, int width) const {
    if (lane_bytes_ == 0) return true;
    const std::int64_t bytes = left_ * lane_bytes_;
    if (bytes < kBytesOfAVector && bytes % (width / 8) != 0)
      throw Unmodelled{"has a tail predicate that covers a part of a lane"};
    return lane * width / 8 < bytes;
  }

  void loop(const Line& line) {
    if (line.mnemonic == "letp") {
      if (lane_bytes_ == 0) refuse(line);
      left_ -= kBytesOfAVector / lane_bytes_;
      left_ > 0 ? jump(line.operands.at(1)) : void(lane_bytes_ = 0);
      return;
    }
    // Either of these could make a loop without an end.
    if (lane_bytes_ != 0 || (line.mnemonic == "wlstp" && !line.operands.at(2).ends_with('f')))
      refuse(line);
    left_ = number(line.operands.at(1));
    if (left_ < 0 || left_ > kLongestLoop || (left_ == 0 && line.mnemonic == "dlstp")) refuse(line);
    left_ == 0 ? jump(line.operands.at(2)) : void(lane_bytes_ = width_in(line) / 8);
  }

  static int width_in(const Line& line) {
    const std::int64_t width =
        integer_in(
            line.suffix.substr(std::min(line.suffix.find_first_not_of("sui"), line.suffix.size())))
            .value_or(0);
    if (width != 8 && width != 16 && width != 32) refuse(line);
    return static_cast<int>(width);
  }

  // vldrb.s16 q0, [$0], #8
  void access(const Line& line) {
    const int width = width_in(line);
    const int stored = 8 << std::string_view("bhw").find(line.mnemonic.back());
    const std::string& base = line.operands.at(1);
    if (!base.starts_with('[') || !base.ends_with(']') || stored > width) refuse(line);
    Bits& address = named(base.substr(1, base.size() - 2));
    Bits& vector = named(line.operands[0]);
    const bool loads = line.mnemonic.starts_with("vldr");
    for (int i = 0; i < vector.width() / width; ++i) {
      const Bits at = state_.moved(address, i * stored / 8);
      if (loads) {
        const Bits own = is_active(i, width) ? state_.load(at, stored) : Bits(0, stored);
        vector = vector.with(
            i * width, stored == width ? own : Bits(number_in(own, line.suffix[0] == 'u'), width));
      } else if (is_active(i, width)) {
        state_.store(at, vector.slice(i * width, stored));
      }
    }
    if (line.operands.size() > 2) address = state_.moved(address, number(line.operands[2]));
  }

  void duplicate(const Line& line) {
    const int width = width_in(line);
    Bits& vector = named(line.operands.at(0));
    for (int i = 0; i < vector.width() / width && is_active(i, width); ++i)
      vector = vector.with(i * width, value(line.operands.at(1)).slice(0, width));
  }

  // vaddva with one vector, and vmladava with two.
  void accumulate(const Line& line) {
    const int width = width_in(line);
    Term sum = named(line.operands.at(0)).up_to_wrapping();
    for (int i = 0; i < 8 * kBytesOfAVector / width && is_active(i, width); ++i) {
      Term product = 1;
      for (std::size_t k = 1; k < line.operands.size(); ++k)
        product =
            product * number_in(named(line.operands[k]).lane(i, width), line.suffix[0] == 'u');
      sum = sum + product;
    }
    named(line.operands[0]) = {sum, kRegisterBits};
  }

  // The last register may come with a shift, as in "lsl #16".
  void compute(const Line& line, const Model& model) {
    Call call{state_, {}, {}, {kRegisterBits}};
    for (std::size_t k = 1; k < line.operands.size(); ++k) {
      const std::string& word = line.operands[k];
      if (word != "lsl" && word != "asr" && word != "ror") {
        call.arguments.push_back(value(word));
        continue;
      }
      Bits& x = call.arguments.at(call.arguments.size() - 1);
      const auto by = static_cast<int>(number(line.operands.at(++k)));
      if (by < 0 || by >= kRegisterBits) refuse(line);
      const Bits upper = x.slice(by, kRegisterBits - by);
      if (word == "lsl") x = Bits(0, by).append(x.slice(0, kRegisterBits - by));
      if (word == "asr") x = Bits(upper).append({upper.as_signed() >> (kRegisterBits - 1), by});
      if (word == "ror") x = Bits(upper).append(x.slice(0, by));
    }
    named(line.operands.at(0)) = model(call);
  }

  void execute(const Line& line) {
    const std::string& name = line.mnemonic;
    // These have their operands in another order, or two results.
    const bool is_unlike_its_intrinsic = name == "smlald" || name.find("sat") == 1;
    const auto dsp = dsp_models().find(name);
    if (name.ends_with(':')) return;
    if (dsp != dsp_models().end() && !is_unlike_its_intrinsic) {
      compute(line, dsp->second);
    } else if (name == "mov" && line.operands.size() == 2) {
      named(line.operands[0]) = value(line.operands[1]);
    } else if (name == "wlstp" || name == "dlstp" || name == "letp") {
      loop(line);
    } else if (name.size() == 5 && (name.starts_with("vldr") || name.starts_with("vstr")) &&
               name.find_last_of("bhw") == 4) {
      access(line);
    } else if (name == "vdup") {
      duplicate(line);
    } else if (name == "vaddva" || name == "vmladava" || name == "vmlava") {
      accumulate(line);
    } else {
      refuse(line);
    }
  }

  const std::vector<Line>& lines_;
  State& state_;
  std::map<std::string, Bits> registers_;
  std::map<std::string, std::string> tied_;
  int outputs_ = 0;
  std::size_t next_ = 0;
  int lane_bytes_ = 0;  // inside a loop
  std::int64_t left_ = 0;
};

}  // namespace

Bits run_assembly(const llvm_ir::Instruction& assembly, const Call& call) {
  try {
    return AssemblyRun(parsed(assembly), call).run();
  } catch (const std::out_of_range&) {
    throw Unmodelled{"has assembly with too few operands for its model"};
  }
}

}  // namespace assay::machine
